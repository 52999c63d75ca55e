//! The files that a patch names: unified and context diffs, git's own headers, and the `apply_patch` form.

use crate::text::Slices;

/// Their paths are taken as they are.
const PLAIN_HEADERS: &[&str] = &[
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
    "rename from ",
    "rename to ",
    "rename old ",
    "rename new ",
    "copy from ",
    "copy to ",
];
/// `-p` takes leading components off their paths.
const STRIPPED_HEADERS: &[&str] = &["--- ", "+++ ", "*** ", "Index: "];

/// Without a count, only the last component is kept.
fn stripped(path: &str, count: Option<usize>) -> &str {
    path.splitn(count.map_or(usize::MAX, |count| count.saturating_add(1)), '/').last().unwrap_or(path)
}

/// The lines of a hunk that are still to come, from a header such as `@@ -1,3 +1,4 @@`.
fn hunk_lengths(header: &str) -> Option<(usize, usize)> {
    let length = |range: &str| range.split_once(',').map_or(Some(1), |(_, length)| length.parse().ok());
    let mut ranges = header.strip_prefix("@@ -")?.split(' ');
    Some((length(ranges.next()?)?, length(ranges.next()?.strip_prefix('+')?)?))
}

/// `None` if they cannot be told, or if the patch makes a link. `strip` is the value of `-p`.
pub fn files(patch: &str, strip: Option<usize>) -> Option<Vec<&str>> {
    let (mut files, mut left) = (Vec::new(), (0_usize, 0_usize));
    for line in patch.lines() {
        if left != (0, 0) && matches!(line.byte(0), 0 | b' ' | b'-' | b'+') {
            left.0 = left.0.saturating_sub(usize::from(line.byte(0) != b'+'));
            left.1 = left.1.saturating_sub(usize::from(line.byte(0) != b'-'));
            // A hunk's counts may be wrong, so what looks like the next file's header still counts as one.
            if !line.starts_with("+++ ") && !line.starts_with("--- a/") {
                continue;
            }
        }
        // GNU's patch also finds a diff that a mail or a shell archive has quoted.
        let line = line.trim_start_matches([' ', '\t', 'X']).trim_start_matches("- ").trim_start();
        let after =
            |headers: &[&str]| headers.iter().find_map(|header| line.strip_prefix(header)).map(str::trim);
        if let Some(lengths) = hunk_lengths(line) {
            left = lengths;
        } else if line.ends_with(" 120000") {
            return None;
        } else if let Some(path) = after(PLAIN_HEADERS) {
            files.push(path);
        } else if let Some(sides) = line.strip_prefix("diff --git ") {
            let middle = sides.find(" b/").or(sides.find(' '))?;
            files.extend([sides.before(middle), sides.after(middle + 1)].map(|side| stripped(side, strip)));
        } else if let Some(rest) = after(STRIPPED_HEADERS).filter(|rest| is_path(rest)) {
            let path = rest.split('\t').next().unwrap_or(rest);
            // Without a tab, a date may follow the name after a space.
            let paths = [path, path.split(' ').next().unwrap_or(path)];
            files.extend(paths.iter().filter(|path| **path != "/dev/null").map(|path| stripped(path, strip)));
        }
    }
    files.dedup();
    (!files.iter().any(|file| file.contains(['"', '\\']))).then_some(files)
}

/// Context diffs and `apply_patch` start other lines with the same marks.
fn is_path(rest: &str) -> bool {
    !rest.ends_with(" ****") && !rest.ends_with(" ----") && !rest.ends_with(" Patch") && rest != "End of File"
}
