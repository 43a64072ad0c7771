"""Asks a Crosscram cluster who wins a position: solve.py POSITION [HOST:PORT].

It needs only the code that protoc makes from proto/; docs/cluster.md has the commands.
"""

import os
import sys

import grpc
from crosscram.v1 import questions_pb2, questions_pb2_grpc


def solve(position: str, address: str = "127.0.0.1:7410") -> questions_pb2.QuestionState:
    """Submits the position, and returns the question's final state."""
    token = os.environ.get("CROSSCRAM_TOKEN")
    metadata = (("authorization", f"Bearer {token}"),) if token else ()
    with grpc.insecure_channel(address) as channel:
        questions = questions_pb2_grpc.QuestionsStub(channel)
        request = questions_pb2.SubmitRequest(game="domineering", position=position)
        question = questions_pb2.QuestionId(id=questions.Submit(request, metadata=metadata).id)
        *_, last = questions.Watch(question, metadata=metadata)
        return last


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        state = solve(*sys.argv[1:])
    except grpc.RpcError as error:
        sys.exit(error.details())
    if state.phase != questions_pb2.PHASE_ANSWERED:
        sys.exit(state.failure or "the question was cancelled")
    for root in state.roots:
        move = f" by {root.winning_move}" if root.winning_move else ""
        print(f"{root.mover} first: {root.winner} wins{move}")


if __name__ == "__main__":
    main()
