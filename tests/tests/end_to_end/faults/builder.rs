use crate::harness::Checked;
use autotest::fault;
use autotest::prelude::*;

type Pair = (u32, u32);

#[may_fail(())]
async fn wire() -> Result<(), ()> {
    Ok(())
}

fn moving(is_torn: bool) -> AutoTest<Pair> {
    let call = async move |pair: &mut Pair, ()| {
        pair.0 += u32::from(is_torn);
        let _ = wire().await;
        *pair = (pair.0 + u32::from(!is_torn), pair.1 + 1);
    };
    AutoTest::new(Pair::default).cases(100).steps(6).async_operation("step", (), call)
}

#[test]
fn an_operation_can_be_cancelled() {
    moving(true).cancel().atomic_on("whole", |pair| *pair).check().fails("Conservation failed.").says("cancelled");
    moving(false).cancel().atomic_on("whole", |pair| *pair).check().unwrap();
}

#[test]
fn an_operation_can_be_crashed() {
    let crashing = |is_torn| moving(is_torn).restart("boot", |_| ()).invariant("level", |pair| pair.0 == pair.1);
    crashing(true).check().fails("Invariant failed.").says("crashed in `wire`").says("restarted by `boot`");
    crashing(true).faults(false).check().unwrap();
    crashing(false).check().unwrap();
}

#[test]
fn a_call_can_be_redelivered() {
    let register =
        || AutoTest::new(|| 0_u8).comparable().cases(100).operation("set", 0..4_u8, |held, value| *held = value);
    register().idempotent("sets").check().unwrap();
    register().idempotent("sets").redelivered().check().fails("Idempotency failed.").calls(&["set(0)", "set(1)"]);
}

#[test]
fn each_trigger_can_be_owed_its_own_answer() {
    let law = |test: AutoTest<Vec<bool>>| {
        let test = test.operation("ask", (), |log, ()| log.push(!fault("never mind"))).events(Vec::as_slice).cases(50);
        test.eventually("answers", |&it: &bool| it.then_some(()), |&it| (!it).then_some(()))
            .settle(|log| log.push(false))
    };
    law(AutoTest::new(Vec::new)).check().unwrap();
    law(AutoTest::new(Vec::new)).one_each().check().fails("Liveness failed.").says("2. ask() 3. ask()");
}

#[test]
fn a_misplaced_option_is_an_error() {
    let plain = || AutoTest::new(|| 0_u8).operation("set", 0..4_u8, |held, value| *held = value);
    plain()
        .cancel()
        .never_panics("runs")
        .check()
        .fails("This law cannot run.")
        .says("right after an `async_operation`");
    plain()
        .never_panics("runs")
        .redelivered()
        .check()
        .fails("This law cannot run.")
        .says("must come after `idempotent`");
}
