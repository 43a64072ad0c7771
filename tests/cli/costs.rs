//! `bench` and `estimate`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::Home;

/// A change that is meant to alter the search updates this; any other must leave it alone.
const SMALL_SUITE_NODES: u64 = 355_837;

#[test]
fn the_small_suite_takes_the_pinned_number_of_nodes() {
    let lines = Home::new().run(&["bench", "--suite", "small", "--json"]).exits(0).objects();
    assert_eq!(lines.last().unwrap()["total_nodes"], SMALL_SUITE_NODES);
}

#[test]
fn a_peer_is_timed_and_its_answer_is_checked() {
    let home = Home::new();
    let peer = home.path("peer");
    let bench = |script: &str, case| {
        home.write("peer", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&peer, fs::Permissions::from_mode(0o755)).unwrap();
        home.run(&["bench", "--only", case, "--json", "--obsequi", peer.to_str().unwrap()])
    };
    let agrees = "grep -q 'solve rows 7 cols 7 bits 24 V' && echo 'winner V, move (0,1)'";
    assert_eq!(bench(agrees, "7x7-V").exits(0).objects()[0]["obsequi"]["finished"], true);
    assert!(bench(agrees, "2x31-V").exits(0).objects()[0]["obsequi"].is_null());
    bench("echo 'winner H'", "7x7-V").exits(1).says("Obsequi says that H wins");
}

#[test]
fn an_estimate_is_exact_for_an_easy_board_and_grows_with_hard_ones() {
    let home = Home::new();
    let estimate =
        |board| home.json(&["estimate", board, "--first=v", "--sample-nodes=50000", "--threads=1"]);
    let easy = estimate("5x5");
    assert_eq!(
        (&easy["halves"][0]["solved"], &easy["halves"][0]["likely_winner"]),
        (&true.into(), &"H".into())
    );
    let nodes =
        ["8x8", "9x9", "11x11"].map(|board| estimate(board)["estimated_nodes"].as_f64().unwrap());
    assert!(50_000.0 < nodes[0] && nodes.is_sorted(), "{nodes:?}");
}

#[test]
fn only_an_unfinished_sample_has_a_range() {
    let home = Home::new();
    let has_range = |board| {
        let run = home.run(&["estimate", board, "--sample-nodes=5000", "--threads=1"]).exits(0);
        run.stdout.contains("Likely between")
    };
    assert_eq!([has_range("5x5"), has_range("9x9")], [false, true]);
    let estimate = home.json(&["estimate", "9x9", "--sample-nodes=5000", "--threads=1"]);
    let [least, most] = [0, 1].map(|end| estimate["nodes_range"][end].as_f64().unwrap());
    let nodes = estimate["estimated_nodes"].as_f64().unwrap();
    assert!(least < nodes && nodes < most, "{estimate}");
}

#[test]
fn an_estimate_counts_the_parts_of_a_sum_one_by_one() {
    let nodes = |position| {
        let options = ["estimate", position, "--first=v", "--sample-nodes=200000", "--threads=1"];
        Home::new().json(&options)["estimated_nodes"].as_f64().unwrap()
    };
    assert!(nodes("6x12 + 6x12") < 10.0 * nodes("6x12"));
}

#[test]
fn an_estimate_that_counts_on_parts_says_so_and_its_range_allows_for_their_failure() {
    let home = Home::new();
    let options = |board| ["estimate", board, "--first=v", "--sample-nodes=100000", "--threads=1"];
    let said = home.run(&options("8x20")).exits(0).stdout;
    assert!(said.contains("if a split into parts works out"), "{said}");
    let estimate = home.json(&options("8x20"));
    let [by_parts, whole] = ["nodes", "nodes_without_parts"]
        .map(|field| estimate["halves"][0][field].as_f64().unwrap());
    let [least, most] = [0, 1].map(|end| estimate["nodes_range"][end].as_f64().unwrap());
    assert!([least, by_parts, 1000.0 * by_parts, whole, most].is_sorted(), "{estimate}");
    assert!(home.json(&options("7x11"))["halves"][0].get("nodes_without_parts").is_none());
}

#[test]
fn an_estimate_of_hex_brackets_its_search() {
    let home = Home::new();
    let estimate = |options: &[&str]| {
        home.json(
            &[&["estimate", "7x7", "--game=hex", "--after=b4", "--threads=1"], options].concat(),
        )
    };
    let (guess, whole) = (estimate(&["--sample-nodes=2000"]), estimate(&[]));
    assert_eq!([&guess, &whole].map(|it| it["halves"][0]["solved"] == true), [false, true]);
    let [least, most] = [0, 1].map(|end| guess["nodes_range"][end].as_f64().unwrap());
    assert!((least..most).contains(&whole["estimated_nodes"].as_f64().unwrap()), "{guess} {whole}");
    assert!(estimate(&["--sample-nodes=20", "--within=12"])["estimated_nodes"].is_null());
}

#[test]
fn hex_is_timed_beside_a_peer_whose_answers_are_checked() {
    let home = Home::new();
    let bench = |winner: &str| {
        let peer = home.path("peer");
        home.write("peer", format!("#!/bin/sh\ncat >/dev/null; echo '= {winner}'\n"));
        fs::set_permissions(&peer, fs::Permissions::from_mode(0o755)).unwrap();
        home.run(&["bench", "hex", "6x6:c3", "--json", "--peer", peer.to_str().unwrap()])
    };
    assert!(bench("black").exits(0).objects()[0]["peer_cpu_seconds"].is_number());
    bench("white").exits(1).says("the peer gave a wrong answer for 6x6:c3");
}

#[test]
fn a_positional_game_has_no_estimate_unless_the_sample_solves_it() {
    let home = Home::new();
    let hard = ["estimate", "11x11", "--game", "hex", "--sample-nodes", "100"];
    let said = home.run(&hard).exits(0).stdout;
    assert!(said.contains("There is no estimate") && !said.contains("nodes"), "{said}");
    let half = json!({ "first": "Black", "likely_winner": null, "solved": false, "nodes": null });
    let none = json!({ "estimated_nodes": null, "estimated_seconds": null, "nodes_range": null, "seconds_range": null, "halves": [half] });
    assert_eq!(home.json(&hard), none);
    let easy = home.json(&["estimate", "3x3", "--game", "hex"]);
    assert_eq!(
        [&easy["halves"][0]["solved"], &easy["halves"][0]["likely_winner"]],
        [&json!(true), &json!("Black")]
    );
    assert!(easy["estimated_nodes"].is_number());
}

#[test]
fn another_build_is_compared_case_by_case() {
    let home = Home::new();
    let baseline = home.path("baseline");
    let bench = |script: &str, options: &[&str]| {
        home.write("baseline", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&baseline, fs::Permissions::from_mode(0o755)).unwrap();
        home.run(
            &[&["bench", "--json", "--baseline", baseline.to_str().unwrap()], options].concat(),
        )
    };
    let answer =
        |winner| format!(r#"echo '{{"vertical_first":{{"winner":"{winner}"}},"nodes":90000}}'"#);
    let lines = bench(&answer("V"), &["--only", "7x7-V,6x11-V"]).exits(0).objects();
    let ratios = [0, 1].map(|row| 90_000.0 / lines[row]["this"]["nodes"].as_f64().unwrap());
    let mean = lines[2]["geometric_mean"]["nodes"].as_f64().unwrap();
    assert!((mean - (ratios[0] * ratios[1]).sqrt()).abs() < 1e-9, "{lines:?}");
    bench(&answer("H"), &["--only", "7x7-V"]).exits(1).says("the baseline says that H wins");
    bench("echo broken >&2; exit 2", &["--only", "7x7-V"]).exits(1).says("broken");

    let itself = format!("exec {} \"$@\"", env!("CARGO_BIN_EXE_crosscram"));
    let same = bench(&itself, &["--only", "7x7-V"]).exits(0).objects();
    assert_eq!(same[0]["this"]["winner"], "V");
    assert_eq!(same[0]["ratios"]["nodes"], 1.0);
    let late = bench(&itself, &["--only", "9x9-V", "--time-limit", "50ms"]).exits(0).objects();
    assert_eq!(late[1], json!({ "compared": 0, "unfinished": 1, "geometric_mean": null }));
}

#[test]
fn a_case_that_runs_out_of_time_has_no_winner() {
    let run = Home::new().run(&["bench", "--only", "9x9-V", "--time-limit", "50ms", "--json"]);
    assert_eq!(run.exits(0).objects()[0].get("winner"), Some(&json!(null)));
}

#[test]
fn clusters_race_the_bare_engine_and_the_simulation_counts_its_traffic() {
    for kind in ["processes", "simulated"] {
        let words =
            format!("bench cluster {kind} 7x7 --against-engine 64MiB --memory 64MiB --json");
        let rows = Home::new().run(&words.split(' ').collect::<Vec<_>>()).exits(0).objects();
        assert_eq!(rows.iter().map(|row| row["workers"].clone()).collect::<Vec<_>>(), [0, 1, 2]);
        assert_eq!(rows[0]["node_ratio"], 1.0);
        assert_eq!(rows[2]["bytes_per_worker_second"].as_f64() > Some(0.0), kind == "simulated");
    }
}
