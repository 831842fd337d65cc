//! Reads Go's regexp syntax and writes the same expression for the regex crate. The two dialects differ in what
//! they accept (`\Q`, `{,2}`, `[a[b]`, `\x41`, `a**`) and in meaning (`\w`, `\b`, `[a&&b]`), so nothing is passed through.

use super::classes;

const MAX_REPEAT: u64 = 1000;
const MAX_HEIGHT: u64 = 1000;
/// Go refuses a program of more than 128 MiB, at 40 bytes an instruction.
const MAX_INSTRUCTIONS: u64 = (128 << 20) / 40;

/// Also gives the number of instructions in the longest branch.
pub fn translate(pattern: &str) -> Result<(String, u64), String> {
    let mut translator = Translator { rest: pattern, ..Translator::default() };
    while let Some(next) = translator.rest.chars().next() {
        translator.step(next)?;
    }
    if !translator.enclosing.is_empty() {
        return Err("missing closing `)`".to_owned());
    }
    let extent = translator.group.finish().within_limits()?;
    Ok((translator.output, extent.instructions))
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    ungreedy: bool,
}

/// Lower bounds of the three things that Go limits.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// The largest product of nested repeat counts.
    repeats: u64,
    height: u64,
    instructions: u64,
}

impl Extent {
    fn within_limits(self) -> Result<Self, String> {
        if self.height > MAX_HEIGHT {
            Err("expression nests too deeply".to_owned())
        } else if self.instructions > MAX_INSTRUCTIONS {
            Err("expression too large".to_owned())
        } else {
            Ok(self)
        }
    }
}

/// What a repetition operator would apply to.
#[derive(Clone, Copy)]
struct Operand {
    start: usize,
    extent: Extent,
    is_repetition: bool,
}

#[derive(Default)]
struct Group {
    start: usize,
    captures: bool,
    flags: Flags,
    last: Option<Operand>,
    branch_instructions: u64,
    extent: Extent,
}

impl Group {
    fn settle_last(&mut self) {
        if let Some(Operand { extent, .. }) = self.last.take() {
            self.branch_instructions += extent.instructions;
            self.extent.repeats = self.extent.repeats.max(extent.repeats);
            self.extent.height = self.extent.height.max(extent.height);
            self.extent.instructions = self.extent.instructions.max(self.branch_instructions);
        }
    }

    fn finish(&mut self) -> Extent {
        self.settle_last();
        Extent { height: self.extent.height + u64::from(self.captures), ..self.extent }
    }
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    output: String,
    group: Group,
    enclosing: Vec<Group>,
    /// The text from the previous token on, if that token was a repetition operator.
    after_repetition: Option<&'a str>,
}

impl<'a> Translator<'a> {
    fn step(&mut self, next: char) -> Result<(), String> {
        let from = self.rest;
        let previous_repetition = self.after_repetition.take();
        let flags = self.group.flags;
        if let Some((min, max)) = self.repetition_counts() {
            return self.repeat(min, max, from, previous_repetition);
        }
        if next == '\\' {
            return self.escape();
        }
        self.take();
        match next {
            '(' => self.open_group(from)?,
            ')' => self.close_group()?,
            '|' => {
                self.group.settle_last();
                self.group.branch_instructions = 0;
                self.output.push('|');
            }
            '^' => self.atom(if flags.multi_line { "(?m:^)" } else { r"\A" }),
            '$' => self.atom(if flags.multi_line { "(?m:$)" } else { r"\z" }),
            '.' => self.atom(if flags.dot_matches_newline { "(?s:.)" } else { "." }),
            '[' => {
                let class = self.class()?;
                self.characters(&class);
            }
            _ => self.literal(next.into()),
        }
        Ok(())
    }

    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    /// An error that quotes what has been read since `from`.
    fn error(&self, what: &str, from: &str) -> String {
        format!("{what} `{}`", &from[..from.len() - self.rest.len()])
    }

    fn atom(&mut self, text: &str) {
        self.group.settle_last();
        let extent = Extent { repeats: 1, height: 1, instructions: 1 };
        self.group.last = Some(Operand { start: self.output.len(), extent, is_repetition: false });
        self.output.push_str(text);
    }

    fn characters(&mut self, class: &str) {
        if self.group.flags.ignore_case { self.atom(&format!("(?i:{class})")) } else { self.atom(class) }
    }

    fn literal(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character) => self.characters(&regex::escape(character.encode_utf8(&mut [0; 4]))),
            None => self.atom(classes::NOTHING),
        }
    }

    /// Reads a repetition operator. A brace that does not begin a well-formed one is an ordinary character.
    fn repetition_counts(&mut self) -> Option<(u64, Option<u64>)> {
        fn count(text: &str) -> Option<(u64, &str)> {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &text[..text.len() - rest.len()];
            let well_formed = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
            well_formed.then(|| (digits.parse().unwrap_or(u64::MAX), rest))
        }
        for (operator, min, max) in [("*", 0, None), ("+", 1, None), ("?", 0, Some(1))] {
            if self.eat(operator) {
                return Some((min, max));
            }
        }
        let (min, rest) = count(self.rest.strip_prefix('{')?)?;
        let (max, rest) = match rest.strip_prefix(',') {
            None => (Some(min), rest),
            Some(rest) => count(rest).map_or((None, rest), |(max, rest)| (Some(max), rest)),
        };
        self.rest = rest.strip_prefix('}')?;
        Some((min, max))
    }

    fn repeat(&mut self, min: u64, max: Option<u64>, from: &'a str, previous: Option<&str>) -> Result<(), String> {
        let count = max.unwrap_or(min);
        if count > MAX_REPEAT || min > count {
            return Err(self.error("invalid repeat count (it must ascend and be at most 1000)", from));
        }
        let lazy = self.eat("?") != self.group.flags.ungreedy;
        if let Some(previous) = previous {
            return Err(self.error("invalid nested repetition operator", previous));
        }
        let Some(operand) = self.group.last else {
            return Err(self.error("missing argument to repetition operator", from));
        };
        let repeats = if max == Some(0) { 1 } else { operand.extent.repeats.max(1) * count.max(1) };
        if repeats > MAX_REPEAT {
            return Err(self.error("invalid repeat count (nested counts multiply to more than 1000)", from));
        }
        if operand.is_repetition {
            self.output.insert_str(operand.start, "(?:");
            self.output.push(')');
        }
        let max = max.map(|max| max.to_string()).unwrap_or_default();
        self.output.push_str(&format!("{{{min},{max}}}{}", if lazy { "?" } else { "" }));
        let instructions = operand.extent.instructions * count.max(1);
        let extent = Extent { repeats, height: operand.extent.height + 1, instructions }.within_limits()?;
        self.group.last = Some(Operand { extent, is_repetition: true, ..operand });
        self.after_repetition = Some(from);
        Ok(())
    }

    fn open_group(&mut self, from: &str) -> Result<(), String> {
        let (mut flags, mut captures) = (self.group.flags, true);
        if ["?=", "?!", "?<=", "?<!"].iter().any(|look_around| self.eat(look_around)) {
            return Err(self.error("unsupported look-around", from));
        } else if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
            if !self.take_until(">").is_some_and(is_name) {
                return Err(self.error("invalid named capture", from));
            }
        } else if self.eat("?") {
            captures = false;
            let end = self.flags(&mut flags).ok_or_else(|| self.error("invalid or unsupported Perl syntax", from))?;
            if end == ')' {
                self.group.flags = flags;
                return Ok(());
            }
        }
        self.group.settle_last();
        let group = Group { start: self.output.len(), captures, flags, ..Group::default() };
        self.enclosing.push(std::mem::replace(&mut self.group, group));
        self.output.push_str("(?:");
        Ok(())
    }

    /// Reads flags such as `i-s` and gives the `:` or `)` that ends them.
    fn flags(&mut self, flags: &mut Flags) -> Option<char> {
        let (mut enable, mut previous) = (true, '?');
        loop {
            let next = self.take()?;
            match next {
                'i' => flags.ignore_case = enable,
                'm' => flags.multi_line = enable,
                's' => flags.dot_matches_newline = enable,
                'U' => flags.ungreedy = enable,
                '-' if enable => enable = false,
                ':' | ')' if previous != '-' => return Some(next),
                _ => return None,
            }
            previous = next;
        }
    }

    fn close_group(&mut self) -> Result<(), String> {
        let enclosing = self.enclosing.pop().ok_or("unexpected `)`")?;
        let mut closed = std::mem::replace(&mut self.group, enclosing);
        let extent = closed.finish().within_limits()?;
        self.group.last = Some(Operand { start: closed.start, extent, is_repetition: false });
        self.output.push(')');
        Ok(())
    }

    fn escape(&mut self) -> Result<(), String> {
        for (go, rust) in [(r"\A", r"\A"), (r"\z", r"\z"), (r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)")] {
            if self.eat(go) {
                self.atom(rust);
                return Ok(());
            }
        }
        if self.eat(r"\Q") {
            let quoted = self.take_until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            quoted.chars().for_each(|character| self.literal(character.into()));
        } else if let Some(class) = self.escaped_class()? {
            self.characters(&class);
        } else {
            let code_point = self.character()?;
            self.literal(code_point);
        }
        Ok(())
    }

    /// Reads `\d`, `\pL` or the like, if one comes next.
    fn escaped_class(&mut self) -> Result<Option<String>, String> {
        let from = self.rest;
        if self.eat(r"\p") || self.eat(r"\P") {
            let name =
                if self.eat("{") { self.take_until("}").map(str::to_owned) } else { self.take().map(String::from) };
            let class = name.and_then(|name| classes::unicode(&name, from.starts_with(r"\P")));
            return class.map(Some).ok_or_else(|| self.error("unknown Unicode class", from));
        }
        let class = from.strip_prefix('\\').and_then(|rest| rest.chars().next()).and_then(classes::perl);
        if class.is_some() {
            self.rest = &from[2..];
        }
        Ok(class)
    }

    /// Reads one character, escaped or not.
    fn character(&mut self) -> Result<u32, String> {
        let from = self.rest;
        match self.take() {
            None => Err("missing closing `]`".to_owned()),
            Some('\\') if self.rest.is_empty() => Err("trailing backslash at the end of the expression".to_owned()),
            Some('\\') => self.escaped_character().ok_or_else(|| self.error("invalid escape sequence", from)),
            Some(character) => Ok(character.into()),
        }
    }

    fn escaped_character(&mut self) -> Option<u32> {
        let from = self.rest;
        match self.take()? {
            first @ '0'..='7' => {
                let length = from.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                self.rest = &from[length..];
                // A lone digit would be a back-reference.
                u32::from_str_radix(&from[..length], 8).ok().filter(|_| length > 1 || first == '0')
            }
            'x' if self.eat("{") => {
                let digits = self.take_until("}").filter(|digits| !digits.starts_with('+'))?;
                u32::from_str_radix(digits, 16).ok().filter(|&code_point| code_point <= char::MAX.into())
            }
            'x' => Some(self.take()?.to_digit(16)? * 16 + self.take()?.to_digit(16)?),
            'a' => Some(0x07),
            'f' => Some(0x0C),
            'n' => Some(0x0A),
            'r' => Some(0x0D),
            't' => Some(0x09),
            'v' => Some(0x0B),
            other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
        }
    }

    /// Reads a bracketed class, after its `[`.
    fn class(&mut self) -> Result<String, String> {
        let negated = self.eat("^");
        let mut members = String::new();
        while members.is_empty() || !self.eat("]") {
            let from = self.rest;
            if let Some((name, rest)) = from.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) {
                self.rest = rest;
                members += &classes::posix(name).ok_or_else(|| self.error("unknown POSIX class", from))?;
            } else if let Some(class) = self.escaped_class()? {
                members += &class;
            } else {
                let low = self.character()?;
                let high = if !self.rest.starts_with("-]") && self.eat("-") { self.character()? } else { low };
                if high < low {
                    return Err(self.error("invalid character class range", from));
                }
                members += &classes::range(low, high);
            }
        }
        Ok(classes::signed(&members, negated))
    }
}
