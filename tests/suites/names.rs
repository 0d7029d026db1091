//! A name that is registered twice is an error.

use pliron_ptr::pass::{Pass, Switch, Work};
use pliron_ptr::target::{SpaceInfo, Target, TargetChoice};
use ptr_opt::{Driver, Format};
use ptr_tests::{Trial, trial};

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        trial("names twice in a tool", &[], in_a_tool),
        trial("names twice in a choice", &[], in_a_choice),
    ]
}

fn target(triple: &str) -> Target {
    Target::new(triple, Default::default())
}

fn in_a_tool() {
    let tool = || Driver::new("my-opt");
    let pass = |name| Pass::new(name, "", Work::Sequence(&[]));
    let format = |name, extension| Format::new(name, extension, |_, _, _, _| Ok(Vec::new()));
    let mine = || tool().with_pass(pass("mine")).with_target(target("mine"));
    assert_eq!(mine().run(["--mine", "--target=mine"], &b""[..]).status, 0);

    let mut twins = target("twins");
    twins.spaces = vec![SpaceInfo::new(1, "rom"), SpaceInfo::new(2, "rom")];
    let clashes = [
        (mine().with_pass(pass("mine")), "flag `mine`"),
        (mine().with_switch(Switch::new("mine", "")), "flag `mine`"),
        (tool().with_pass(pass("canonicalize")), "flag `canonicalize`"),
        (tool().with_pass(pass("verify-each")), "flag `verify-each`"),
        (tool().with_pass(pass("help")), "flag `help`"),
        (mine().with_target(target("mine")), "target `mine`"),
        (tool().with_target(target("nvptx64-nvidia-cuda")), "target `nvptx64-nvidia-cuda`"),
        (tool().with_target(twins), "space `rom`"),
        (tool().with_format(format("mlir", "mine")), "format `mlir`"),
        (tool().with_format(format("mine", "ll")), "extension `ll`"),
    ];
    for (driver, what) in clashes {
        let outcome = driver.run(["-"], &b""[..]);
        let expected = format!("error: the {what} is registered twice");
        assert!(outcome.messages.starts_with(&expected), "{what}: {}", outcome.messages);
        assert_eq!((outcome.status, outcome.output.len()), (1, 0));
    }
    for name in ["", "o", "--x", "a b"] {
        let messages = tool().with_pass(pass(name)).run(["-"], &b""[..]).messages;
        assert!(messages.contains("cannot name a flag"), "{name}: {messages}");
    }
    assert_eq!(tool().with_version("7.1").run(["--version"], &b""[..]).output, b"my-opt 7.1\n");
}

fn in_a_choice() {
    let mut choice = TargetChoice::triple("mine");
    choice.custom = vec![target("mine"), target("mine")];
    let error = choice.resolve(None, None).unwrap_err();
    assert_eq!(error.message(), "the target `mine` is registered twice");
}
