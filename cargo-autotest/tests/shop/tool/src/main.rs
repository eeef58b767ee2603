fn main() {
    println!("{}", locks::Tickets::default().issue());
}

#[test]
fn is_no_law() {
    panic!("only laws are run");
}
