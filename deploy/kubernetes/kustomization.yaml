# kubectl create secret generic crosscram-tokens \
#   --from-literal=client=$(openssl rand -hex 32) --from-literal=worker=$(openssl rand -hex 32)
# kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - coordinator.yaml
  - workers.yaml
images:
  # Name the registry to which you pushed the image of deploy/docker.
  - name: crosscram
    newName: crosscram
    newTag: latest
