//! wasm-bindgen's generator, built from the lock file so that its version is always the crate's.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder] = arguments.as_slice() else { return Err("usage: bindgen WASM FOLDER".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(wasm)
        .web(true)?
        .omit_default_module_path(true)
        .typescript(true)
        .generate(folder)?)
}
