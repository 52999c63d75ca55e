//! Whether an awk program does more than print.
//!
//! The reader skips strings, regular expressions and comments only where gawk, mawk, BusyBox and the BSD awk agree
//! on what they are. From the first place where they may not, all the remaining text counts as code.

use crate::text::Slices;

#[derive(Default)]
pub struct Effects {
    /// It runs a command or loads code.
    pub runs: bool,
    /// It reads or writes a file that is not among its operands.
    pub opens_files: bool,
    pub shows_environment: bool,
}

/// What a `/` means after the last token.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Slash {
    #[default]
    StartsRegex,
    Divides,
    Ambiguous,
}

/// The words that are no operand in at least one awk.
const KEYWORDS: &str = "BEGIN END break case continue default delete do else exit func function getline in \
                        length next nextfile print printf return";

#[derive(Default)]
struct Scanner<'a> {
    program: &'a str,
    at: usize,
    effects: Effects,
    is_unsure: bool,
    slash: Slash,
    last_slash: usize,
    last_word: &'a str,
    /// For each open parenthesis, what a `/` means after it closes.
    parentheses: Vec<Slash>,
    /// How many parentheses were open at the first `print` and the first `getline` of this statement.
    print: Option<usize>,
    getline: Option<usize>,
}

pub fn effects(program: &str) -> Effects {
    let last_slash = program.rfind('/').unwrap_or_default();
    let mut scanner = Scanner { program, last_slash, ..Scanner::default() };
    while scanner.at < program.len() {
        scanner.token();
    }
    scanner.effects
}

/// Parts of the program that are known only at run time are not ASCII.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Scanner<'_> {
    fn next(&mut self) -> u8 {
        self.at += 1;
        self.program.byte(self.at - 1)
    }

    fn peek(&self) -> u8 {
        self.program.byte(self.at)
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while self.at < self.program.len() && is_skipped(self.peek()) {
            self.at += 1;
        }
    }

    fn token(&mut self) {
        if is_word_byte(self.peek()) {
            return self.word();
        }
        match self.next() {
            b' ' | b'\t' => {}
            b'\\' if self.peek() == b'\n' => self.at += 1,
            b'#' if !self.is_unsure => self.skip(|byte| byte != b'\n'),
            byte => (self.slash, self.last_word) = (self.punctuation(byte), ""),
        }
    }

    fn word(&mut self) {
        let (start, is_number) = (self.at, self.peek().is_ascii_digit());
        self.skip(|byte| is_word_byte(byte) || is_number && byte == b'.');
        let word = self.program.between(start, self.at);
        // A name may follow a number with no space, as in `1system("x")`.
        let is = |name: &str| if is_number { word.ends_with(name) } else { word == name };
        let is_partly_known = !word.is_ascii() && word.bytes().any(|byte| byte.is_ascii_alphabetic());
        self.effects.runs |= is("system") || is("extension") && self.peek() == b'(' || is_partly_known;
        self.effects.opens_files |= is("ARGV") || is("SYMTAB");
        self.effects.shows_environment |= is("ENVIRON") || is("SYMTAB");
        if is("print") || is("printf") {
            self.print.get_or_insert(self.parentheses.len());
        } else if is("getline") {
            self.getline.get_or_insert(self.parentheses.len());
        }
        let is_operand = word.is_ascii() && !KEYWORDS.split(' ').any(is);
        (self.slash, self.last_word) = (if is_operand { Slash::Divides } else { Slash::Ambiguous }, word);
    }

    fn punctuation(&mut self, byte: u8) -> Slash {
        let depth = self.parentheses.len();
        match byte {
            b'"' => return self.literal(Self::string, Slash::Divides),
            b'/' if self.slash == Slash::StartsRegex => return self.literal(Self::regex, Slash::Ambiguous),
            b'/' => {
                let may_start_regex = self.slash == Slash::Ambiguous || self.peek() == b'=';
                self.is_unsure |= may_start_regex && self.at <= self.last_slash;
            }
            b'(' => {
                let is_condition = "if while for switch".lists(self.last_word);
                self.parentheses.push(if is_condition { Slash::Ambiguous } else { Slash::Divides });
            }
            b')' => {
                self.getline.take_if(|opened| *opened == depth && !self.is_unsure);
                return self.parentheses.pop().unwrap_or(Slash::Ambiguous);
            }
            b']' => return Slash::Divides,
            b'|' if self.peek() == b'|' => self.at += 1,
            b'|' | b'@' => self.effects.runs = true,
            b'>' => self.effects.opens_files |= self.print.is_some_and(|at| depth <= at || self.is_unsure),
            b'<' => self.effects.opens_files |= self.getline.is_some(),
            b';' | b'{' | b'}' => self.end_statement(),
            b'\n' if depth > 0 => return Slash::Ambiguous,
            // After an operator or a comma, the statement may go on.
            b'\n' if self.slash == Slash::Divides || self.last_word == "print" => self.end_statement(),
            b'\n' | b',' | b'~' | b'!' | b'&' | b'=' | b'?' | b':' | b'[' | b'*' | b'%' | b'^' => {}
            b'\\' => self.is_unsure = true,
            _ => return Slash::Ambiguous,
        }
        Slash::StartsRegex
    }

    fn end_statement(&mut self) {
        if !self.is_unsure {
            (self.print, self.getline) = (None, None);
        }
    }

    /// Skips a literal whose end is certain. That fails at most once, so no text is read more than twice.
    fn literal(&mut self, read: fn(&mut Self) -> Option<()>, after: Slash) -> Slash {
        let start = self.at;
        if self.is_unsure || read(self).is_none() {
            (self.at, self.is_unsure) = (start, true);
        }
        after
    }

    /// The next byte of a literal, or a backslash for a whole escape.
    fn literal_byte(&mut self) -> Option<u8> {
        match self.next() {
            0 | b'\n' => None,
            // gawk drops a carriage return after a backslash, and escapes the byte after that.
            b'\\' => matches!(self.next(), b' '..=b'~' | b'\t' | b'\n').then_some(b'\\'),
            byte => Some(byte),
        }
    }

    fn string(&mut self) -> Option<()> {
        while self.literal_byte()? != b'"' {}
        Some(())
    }

    fn regex(&mut self) -> Option<()> {
        loop {
            match self.literal_byte()? {
                b'/' => return Some(()),
                b'[' => self.bracket()?,
                _ => {}
            }
        }
    }

    /// An awk that ends the regular expression at a `/` in plain brackets finds them unclosed, and runs nothing.
    fn bracket(&mut self) -> Option<()> {
        if self.peek() == b'^' {
            self.at += 1;
        }
        if self.peek() == b']' || !self.peek().is_ascii() {
            return None;
        }
        let mut is_plain = true;
        loop {
            match self.literal_byte()? {
                b']' => return Some(()),
                b'/' if !is_plain => return None,
                b'\\' if self.program.byte(self.at - 1) == b']' => return None,
                b'[' => {
                    (self.next() == b':').then_some(())?;
                    self.skip(|byte| byte.is_ascii_lowercase());
                    (self.next() == b':' && self.next() == b']').then_some(())?;
                    is_plain = false;
                }
                _ => {}
            }
        }
    }
}
