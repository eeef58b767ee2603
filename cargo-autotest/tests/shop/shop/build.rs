fn main() {
    let built = std::sync::Mutex::new("yes");
    println!("cargo::rustc-env=IS_BUILT={}", built.lock().unwrap());
}
