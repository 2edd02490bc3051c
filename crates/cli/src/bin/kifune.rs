fn main() -> std::process::ExitCode {
    kifune_cli::kifune()
}
