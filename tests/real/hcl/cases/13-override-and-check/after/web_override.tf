resource "helm_release" "web" {
  postrender = { binary_path = "./local.sh" }
}
