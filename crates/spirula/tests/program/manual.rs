//! Runs the `console` blocks of the manual. A page's commands share one folder, which starts with `examples`.
//!
//! A command is a line that starts with `$ `, and the shell runs it. If lines follow it, they must be what it
//! prints, errors included, where a line of `...` stands for any lines. If none follow, it must succeed.

use crate::{Folder, project};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each command of a page, and the lines shown after it.
fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().expect("a block starts with a command").1.push(line),
            }
        }
    }
    commands
}

fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..])),
        [line, rest @ ..] => {
            printed.first().is_some_and(|first| first.trim_end() == line.trim_end()) && agrees(rest, &printed[1..])
        }
    }
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let program = Path::new(env!("CARGO_BIN_EXE_spirula")).parent().unwrap();
    let path = format!("{}:{}", program.display(), env::var("PATH").unwrap());
    let files = [project(), project().join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut count = 0;
    for page in files.map(|entry| entry.unwrap().path()).filter(|file| file.extension().is_some_and(|end| end == "md"))
    {
        let folder = Folder::with_examples();
        for (command, shown) in commands(&fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&folder.0);
            let done = shell.env("PATH", &path).env("NO_COLOR", "1").output().unwrap();
            let printed = String::from_utf8_lossy(&done.stdout);
            let lines: Vec<_> = printed.trim_end().lines().collect();
            let is_right = if shown.is_empty() { done.status.success() } else { agrees(&shown, &lines) };
            assert!(is_right, "{}: `{command}` ended with {} and printed:\n{printed}", page.display(), done.status);
            count += 1;
        }
    }
    assert!(count > 0);
}
