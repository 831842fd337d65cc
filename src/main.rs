fn main() -> std::process::ExitCode {
    schemaview::main()
}
