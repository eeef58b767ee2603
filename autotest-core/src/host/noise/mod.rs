//! Tells what differs between two values from what differs between any two runs: a fresh id, a time, a hash order.

mod echoes;
mod outline;
mod parse;
#[cfg(test)]
mod tests;

pub(crate) use echoes::Echoes;
pub(crate) use outline::Outline;

/// How often each side is made again before a difference is blamed on the code. The hardest noise to see is the toss of
/// a coin, which then stays hidden once in 4^16 times.
pub(crate) const RERUNS: usize = 16;

/// What came of making two unequal values again.
pub(crate) enum Sifted {
    /// Each came out the same every time, or shared its ids in the same way, so their difference is real.
    Steady,
    /// They differ even where there is no noise.
    Apart([Outline; 2]),
    /// They differ only in noise, and this is what is left of one.
    Alike(Outline),
}

/// A value that is to be made again.
#[derive(Clone, Copy)]
pub(crate) struct Rerun {
    /// Its place among the two.
    pub side: usize,
    /// All that is still unexplained is the order of some items.
    pub is_about_order: bool,
}

/// Takes the noise out of two unequal values with these `texts`. `rerun` makes one of them again, and gives the text of
/// that unless it is equal.
pub(crate) fn sift<E>(
    texts: [&str; 2],
    reruns: usize,
    mut rerun: impl FnMut(Rerun) -> Result<Option<String>, E>,
) -> Result<Sifted, E> {
    let mut outlines = texts.map(Outline::of);
    let echoes = texts.map(|text| Echoes::of([text]));
    let mut do_ids_clash = echoes[0].clash_with(&echoes[1]);
    let (mut is_noisy, mut strays) = (false, 0);
    let mut is_about_order = outlines[0].fits_in_any_order(&outlines[1]);
    for side in [1, 0].into_iter().cycle().take(2 * reruns) {
        let Some(text) = rerun(Rerun { side, is_about_order })? else { continue };
        is_noisy = true;
        outlines[side].leave_out_noise(&Outline::of(&text));
        if do_ids_clash {
            // Now and then an id is not known for one. Where that is common, the counts say nothing.
            let again = Echoes::of([&*text]);
            strays += usize::from(again != echoes[side]);
            do_ids_clash = !echoes[side].clash_with(&again) && strays <= reruns / 4;
        }
        if !do_ids_clash && outlines[0].fits(&outlines[1]) {
            return Ok(Sifted::Alike(outlines[side].clone()));
        }
        is_about_order = outlines[0].fits_in_any_order(&outlines[1]);
    }
    Ok(if is_noisy && !outlines[0].fits(&outlines[1]) { Sifted::Apart(outlines) } else { Sifted::Steady })
}
