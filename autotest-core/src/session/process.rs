//! Runs a law in a process of its own, so that the crate's other tests see nothing of its worlds, or of its death.
//!
//! The child is this binary, told to run the one test. All that it writes comes through one pipe. What it has to tell
//! its parent stands there between two marks.

use super::environment::Terminals;
use crate::world::files;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, process};

/// Holds the parent's id, which tells a child from the processes that inherit the variable, and then its errand.
const VARIABLE: &str = "AUTOTEST_PARENT";
/// No UTF-8 text has this byte. One that the code writes anyway is not followed by the tag.
const MARK: u8 = 0xff;
const TAG: &[u8] = b"autotest:";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Message {
    /// The law begins. What came before is the harness's.
    Begin,
    Aside,
    LeftOut,
    ReplayClaimed,
    /// Its text is that of the failures. After a `Death` the child may be unable to end by itself.
    Verdict,
    Death,
    /// Its text is the path of a temporary folder.
    Folder,
}

const MESSAGES: [Message; 7] = [
    Message::Begin,
    Message::Aside,
    Message::LeftOut,
    Message::ReplayClaimed,
    Message::Verdict,
    Message::Death,
    Message::Folder,
];

/// Which time a child's cases see.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timekeeping {
    /// Each starts over.
    Afresh,
    OnlyForward,
    Real,
}

/// What a child is to do.
#[derive(Clone)]
pub(super) struct Errand {
    pub terminals: Terminals,
    pub timekeeping: Timekeeping,
    pub chore: Chore,
}

#[derive(Clone)]
pub(super) enum Chore {
    Search,
    /// It is only to say how this token ends.
    Check(String),
    /// It is to run this token once, and to report that.
    Tell(String),
}

/// How a child has ended.
pub(super) enum Return {
    /// The harness did not come to the law.
    NeverBegan,
    Verdict(String),
    Vanished(process::ExitStatus),
}

#[cfg(unix)]
fn parent() -> u32 {
    std::os::unix::process::parent_id()
}

#[cfg(not(unix))]
fn parent() -> u32 {
    0
}

static ERRAND: LazyLock<Option<(u32, Errand)>> = LazyLock::new(|| {
    let text = env::var(VARIABLE).ok()?;
    let [id, flags, token] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
    let terminals = Terminals { stdout_has_colour: flags.contains('c'), shows_progress: flags.contains('p') };
    let chore = match token.to_owned() {
        token if token.is_empty() => Chore::Search,
        token if flags.contains('t') => Chore::Tell(token),
        token => Chore::Check(token),
    };
    let timekeeping = match flags.chars().last() {
        Some('f') => Timekeeping::OnlyForward,
        Some('r') => Timekeeping::Real,
        _ => Timekeeping::Afresh,
    };
    Some((id.parse().ok().filter(|&id| id == parent())?, Errand { terminals, timekeeping, chore }))
});

/// Present in a child.
pub(super) fn errand() -> Option<&'static Errand> {
    ERRAND.as_ref().map(|(_, errand)| errand)
}

/// Whether this is a child whose parent has been killed.
pub(super) fn is_orphaned() -> bool {
    ERRAND.as_ref().is_some_and(|&(id, _)| id != parent())
}

/// Has the parent remove a folder, should this process be killed before it can.
pub(super) fn tell_of_folder(path: &Path) {
    path.to_str().inspect(|path| _ = tell_parent(Message::Folder, path));
}

static HAS_TOLD: AtomicBool = AtomicBool::new(false);

#[cfg(unix)]
pub(super) fn has_told_its_verdict() -> bool {
    HAS_TOLD.load(Relaxed)
}

/// False if this is no child.
pub(super) fn tell_parent(message: Message, text: &str) -> bool {
    let tell = |_| {
        HAS_TOLD.fetch_or(matches!(message, Message::Verdict | Message::Death), Relaxed);
        let _ = io::stdout().flush();
        let _ = io::stderr().write_all(&[&[MARK], TAG, &[message as u8], text.as_bytes(), &[MARK]].concat());
    };
    errand().map(tell).is_some()
}

/// Whether the harness was told to run this test and no other, as nextest, a debugger and a report's command do.
pub(super) fn is_alone(test: &str) -> bool {
    const WITH_A_VALUE: [&str; 7] =
        ["--test-threads", "--format", "--color", "--skip", "--logfile", "--shuffle-seed", "-Z"];
    let words = Vec::from_iter(env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let is_filter = |pair: &&[String]| !pair[1].starts_with('-') && !WITH_A_VALUE.contains(&pair[0].as_str());
    words.iter().any(|word| word == "--exact") && words.windows(2).filter(is_filter).map(|pair| &pair[1]).eq([test])
}

/// Those of a child, which go when it has ended.
#[derive(Default)]
struct ChildFolders(Vec<PathBuf>);

impl Drop for ChildFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| files::remove_tree(folder));
    }
}

/// Runs the `test` in a child. `hear` is given its messages, and with none, what it prints.
pub(super) fn run(test: &str, errand: &Errand, mut hear: impl FnMut(Option<Message>, &str)) -> io::Result<Return> {
    let Errand { terminals, timekeeping, chore } = errand;
    let token = match chore {
        Chore::Search => "",
        Chore::Check(token) | Chore::Tell(token) => token,
    };
    let flags = [
        ('c', terminals.stdout_has_colour),
        ('p', terminals.shows_progress),
        ('t', matches!(chore, Chore::Tell(_))),
        ('f', *timekeeping == Timekeeping::OnlyForward),
        ('r', *timekeeping == Timekeeping::Real),
    ];
    let flags = String::from_iter(flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)));
    let (output, input) = io::pipe()?;
    let mut child = Command::new(env::current_exe()?)
        .args([test, "--exact", "--nocapture", "--include-ignored"])
        .env(VARIABLE, format!("{} {flags} {token}", process::id()))
        .stdin(Stdio::inherit())
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    let (mut output, mut has_begun) = (BufReader::new(output), false);
    let mut folders = ChildFolders::default();
    // A process that the code has started may keep the pipe open, so its end is not waited for.
    while let Some((message, text)) = next_piece(&mut output)? {
        match message {
            Some(Message::Begin) => has_begun = true,
            Some(Message::Folder) => folders.0.push(text.into()),
            Some(end @ (Message::Verdict | Message::Death)) => {
                (end == Message::Death).then(|| child.kill());
                child.wait()?;
                return Ok(Return::Verdict(text));
            }
            _ if has_begun => hear(message, &text),
            _ => {}
        }
    }
    let status = child.wait()?;
    Ok(if has_begun { Return::Vanished(status) } else { Return::NeverBegan })
}

/// A message, or else printed text up to the end of its line or the next mark.
fn next_piece(output: &mut impl BufRead) -> io::Result<Option<(Option<Message>, String)>> {
    let (mut piece, mut byte) = (Vec::new(), [0]);
    while output.fill_buf()?.first().is_some_and(|&next| next != MARK || piece.is_empty()) {
        output.read_exact(&mut byte)?;
        piece.push(byte[0]);
        if piece.strip_prefix(&[MARK]) == Some(TAG) {
            output.read_exact(&mut byte)?;
            piece.clear();
            output.read_until(MARK, &mut piece)?;
            piece.pop();
            return Ok(Some((
                MESSAGES.get(usize::from(byte[0])).copied(),
                String::from_utf8_lossy(&piece).into_owned(),
            )));
        }
        if byte == *b"\n" {
            break;
        }
    }
    Ok((!piece.is_empty()).then(|| (None, String::from_utf8_lossy(&piece).into_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_told_from_whatever_the_code_prints() {
        let mut output = &b"one\ntw\xffo\xffautotest:\x01a\nb\xffthree"[..];
        let pieces = Vec::from_iter(std::iter::from_fn(|| next_piece(&mut output).unwrap()));
        let printed = String::from_iter(pieces.iter().filter(|piece| piece.0.is_none()).map(|piece| piece.1.as_str()));
        assert_eq!(printed, "one\ntw\u{fffd}othree");
        assert!(pieces[3] == (Some(Message::Aside), "a\nb".to_owned()));
    }
}
