//! The `treecast` binary. The command is a library, so that the Python package can run it too.

fn main() -> std::process::ExitCode {
    treecast::main(std::env::args_os()).into()
}
