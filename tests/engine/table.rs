//! Slips that a new row could make.

use std::collections::HashSet;
use valvegate::programs::{Program, Role, rows};

#[test]
fn names_and_options_are_listed_once_and_subcommands_have_a_parent() {
    let mut names = HashSet::new();
    for name in rows().flat_map(|row| row.names.split_whitespace()) {
        assert!(names.insert(name), "{name} has two rows");
        let mut options = HashSet::new();
        for option in Program::find(name).all_options() {
            assert!(option.name.starts_with('-') && options.insert(option.name), "{name} {}", option.name);
        }
        assert!(options.len() < 256, "{name} has more options than its index holds");
        if let Some((parent, _)) = name.rsplit_once('/') {
            assert_eq!(Program::find(parent).row.operands, [Role::Subcommand], "{name}");
        }
    }
}
