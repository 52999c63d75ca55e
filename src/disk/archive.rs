//! The names in a tar, gzipped tar or zip archive.

use crate::limits::UNPACKED_BYTES;

const BLOCK: usize = 512;

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

fn little_endian(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(
        bytes
            .get(at..at.checked_add(length)?)?
            .iter()
            .rfold(0, |number, &byte| number << 8 | usize::from(byte)),
    )
}

/// Whether a link to this target could lead a later file out of its place.
fn leads_elsewhere(target: &str) -> bool {
    target.starts_with('/') || target.split('/').any(|name| name.starts_with('.') && name != ".")
}

/// A folder's name ends in a slash. `None` if they cannot be told.
pub fn names(archive: &[u8]) -> Option<Vec<String>> {
    match archive {
        [b'P', b'K', ..] => zip_names(archive),
        [0x1f, 0x8b, 8, ..] => tar_names(&gunzip(archive)?),
        _ => tar_names(archive),
    }
}

fn gunzip(file: &[u8]) -> Option<Vec<u8>> {
    const HAS_NAME: u8 = 8;
    let (header, mut rest) = file.split_at_checked(10)?;
    match *header.get(3)? {
        0 => {}
        HAS_NAME => _ = rest.split_off(..=memchr::memchr(0, rest)?),
        _ => return None,
    }
    miniz_oxide::inflate::decompress_to_vec_with_limit(rest, UNPACKED_BYTES).ok()
}

fn tar_names(mut rest: &[u8]) -> Option<Vec<String>> {
    let (mut names, mut long_name) = (Vec::new(), None);
    loop {
        // Without its closing block, more may follow in another gzip member.
        let header = rest.split_off(..BLOCK)?;
        if header.iter().all(|&byte| byte == 0) {
            return rest.iter().all(|&byte| byte == 0).then_some(names);
        }
        let field = |start: usize, length: usize| header.get(start..start + length).map(text);
        let (kind, size) = (*header.get(156)?, usize::from_str_radix(field(124, 12)?.trim(), 8).ok()?);
        let data = rest.split_off(..size.checked_next_multiple_of(BLOCK)?)?.get(..size)?;
        match kind {
            b'L' => long_name = Some(text(data)),
            b'x' | b'g' => long_name = pax_path(&String::from_utf8_lossy(data), kind == b'g')?.or(long_name),
            b'1' | b'2' if leads_elsewhere(&field(157, 100)?) => return None,
            b'1' | b'2' | b'5' if size > 0 => return None,
            0 | b'0' | b'1' | b'2' | b'5' => {
                let prefix = field(345, 155)
                    .filter(|prefix| !prefix.is_empty() && header.get(257..263) == Some(b"ustar\0"));
                let short = prefix.map_or(String::new(), |prefix| prefix + "/") + &field(0, 100)?;
                names.push(long_name.take().unwrap_or(short));
            }
            _ => return None,
        }
    }
}

/// The path that an extended header gives, if it gives one. `None` if it changes more than can be followed.
fn pax_path(records: &str, is_global: bool) -> Option<Option<String>> {
    let mut path = None;
    for (key, value) in records.lines().filter_map(|record| record.split_once(' ')?.1.split_once('=')) {
        match key {
            "path" if !is_global && path.is_none() => path = Some(value.into()),
            "path" | "linkpath" | "size" => return None,
            _ if key.starts_with("GNU.") => return None,
            _ => {}
        }
    }
    Some(path)
}

fn zip_names(archive: &[u8]) -> Option<Vec<String>> {
    const SYMBOLIC_LINK: usize = 0o12;
    const UNICODE_PATH: &[u8] = b"up";
    let end = memchr::memmem::rfind(archive, b"PK\x05\x06")?;
    let mut rest = archive.get(little_endian(archive, end + 16, 4)?..end)?;
    let mut names = Vec::new();
    while !rest.is_empty() {
        let header = rest.split_off(..46).filter(|header| header.starts_with(b"PK\x01\x02"))?;
        let name = rest.split_off(..little_endian(header, 28, 2)?)?;
        let extra = rest.split_off(..little_endian(header, 30, 2)? + little_endian(header, 32, 2)?)?;
        if little_endian(header, 40, 2)? >> 12 == SYMBOLIC_LINK || extra.starts_with(UNICODE_PATH) {
            return None;
        }
        // Unzip drops control characters, each `../` and a version such as `;1` from a name.
        let name = text(name).replace('\\', "/");
        if name.contains(|one: char| one.is_ascii_control() || one == ';') || name.contains("../") {
            return None;
        }
        names.push(name);
    }
    Some(names)
}
