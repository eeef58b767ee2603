fn main() {
    panic!("a binary without laws is never started");
}
