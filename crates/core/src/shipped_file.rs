//! Large files that ship with Kifune. WebAssembly leaves them out, so that a visitor downloads only
//! what they use.

/// A program for WebAssembly sets this to a function that gives a shipped file, by its name.
#[cfg(target_arch = "wasm32")]
pub static READ_SHIPPED_FILE: std::sync::OnceLock<fn(&str) -> Vec<u8>> = std::sync::OnceLock::new();

/// The bytes of the file at `path`, which the npm package has as `name`. In WebAssembly each call
/// reads a copy that is never freed, so it belongs in a `LazyLock`.
#[macro_export]
macro_rules! shipped_file {
    ($name:literal, $path:literal) => {{
        #[cfg(not(target_arch = "wasm32"))]
        let bytes: &'static [u8] = include_bytes!($path);
        #[cfg(target_arch = "wasm32")]
        let bytes: &'static [u8] =
            $crate::READ_SHIPPED_FILE.get().expect("the program can read files")($name).leak();
        bytes
    }};
}
