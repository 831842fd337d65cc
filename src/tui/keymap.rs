//! The one key table. Dispatch, the footer and the help read it, and a test holds `docs/keys.md` to it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Left,
    Right,
    Toggle,
    Open,
    Back,
    Forward,
    NextSibling,
    PreviousSibling,
    UnfoldBelow,
    FoldBelow,
    FoldAll,
    Search,
    SearchDescriptions,
    NextMatch,
    PreviousMatch,
    NextLanguage,
    PreviousLanguage,
    SwitchSide,
    SwitchPlain,
    SwitchExample,
    CompareVersions,
    Wrap,
    PanesMenu,
    SwitchRaw,
    SwitchTypes,
    SwitchDetails,
    NextPane,
    PreviousPane,
    Zoom,
    CopyMenu,
    CopyPath,
    CopySelector,
    CopyType,
    CopySource,
    CopyExample,
    ShowCopied,
    Export,
    TryRule,
    Edit,
    NextProblem,
    Filter,
    SwitchView,
    Regroup,
    Accept,
    Skip,
    AcceptChange,
    AcceptSafe,
    StepBack,
    Finish,
    Question,
    Negate,
    Values,
    Drop,
    Leave,
    Save,
    Undo,
    Verify,
    Screen,
    Help,
    Redraw,
    Suspend,
    Quit,
}

/// Where a binding holds. A screen's own scope wins over `Moving` and `Everywhere`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Browse,
    Copy,
    Panes,
    Problems,
    Changes,
    Migrate,
    Moving,
    Everywhere,
}

impl Scope {
    #[cfg(test)]
    pub const ALL: [Scope; 8] = [
        Self::Moving,
        Self::Browse,
        Self::Copy,
        Self::Panes,
        Self::Problems,
        Self::Changes,
        Self::Migrate,
        Self::Everywhere,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Browse => "Browse",
            Self::Copy => "Copy, after y",
            Self::Panes => "Show or hide, after v",
            Self::Problems => "Problems",
            Self::Changes => "Changes",
            Self::Migrate => "Migrate",
            Self::Moving => "Moving",
            Self::Everywhere => "Everywhere",
        }
    }

    pub fn bindings(self) -> &'static [Binding] {
        match self {
            Self::Browse => BROWSE,
            Self::Copy => COPY,
            Self::Panes => PANES,
            Self::Problems => PROBLEMS,
            Self::Changes => CHANGES,
            Self::Migrate => MIGRATE,
            Self::Moving => MOVING,
            Self::Everywhere => EVERYWHERE,
        }
    }

    fn binding(self, wanted: impl Fn(&Binding) -> bool) -> Option<&'static Binding> {
        [self, Self::Moving, Self::Everywhere].into_iter().flat_map(Self::bindings).find(|binding| wanted(binding))
    }

    pub fn action(self, key: KeyEvent) -> Option<Action> {
        let name = key_name(key)?;
        self.binding(|binding| binding.keys.contains(&name.as_str())).map(|binding| binding.action)
    }

    /// The key that the footer shows for an action.
    pub fn key_for(self, action: Action) -> &'static str {
        self.binding(|binding| binding.action == action).map_or("", |binding| binding.keys[0])
    }
}

pub struct Binding {
    pub keys: &'static [&'static str],
    pub action: Action,
    pub help: &'static str,
}

const fn bind(keys: &'static [&'static str], action: Action, help: &'static str) -> Binding {
    Binding { keys, action, help }
}

const MOVING: &[Binding] = &[
    bind(&["j", "Down"], Action::Move(Motion::Down), "Down"),
    bind(&["k", "Up"], Action::Move(Motion::Up), "Up"),
    bind(&["Ctrl-d", "PgDn"], Action::Move(Motion::PageDown), "Half a page down"),
    bind(&["Ctrl-u", "PgUp"], Action::Move(Motion::PageUp), "Half a page up"),
    bind(&["g", "Home"], Action::Move(Motion::Top), "To the top"),
    bind(&["G", "End"], Action::Move(Motion::Bottom), "To the bottom"),
    bind(&["h", "Left"], Action::Left, "Fold, or scroll left"),
    bind(&["l", "Right"], Action::Right, "Unfold, or scroll right"),
    bind(&["Space"], Action::Toggle, "Fold or unfold"),
    bind(&["Tab"], Action::NextPane, "Focus the next pane"),
    bind(&["Shift-Tab"], Action::PreviousPane, "Focus the previous pane"),
];

const BROWSE: &[Binding] = &[
    bind(&["/"], Action::Search, "Search every path"),
    bind(&["s"], Action::SearchDescriptions, "Search descriptions"),
    bind(&["n"], Action::NextMatch, "Next match"),
    bind(&["N"], Action::PreviousMatch, "Previous match"),
    bind(&["Enter"], Action::Open, "Follow a reference, or unfold"),
    bind(&["[", "Esc"], Action::Back, "Go back"),
    bind(&["]"], Action::Forward, "Go forward again"),
    bind(&["J"], Action::NextSibling, "Next sibling"),
    bind(&["K"], Action::PreviousSibling, "Previous sibling"),
    bind(&["L", "E"], Action::UnfoldBelow, "Unfold all below"),
    bind(&["H", "c"], Action::FoldBelow, "Fold all below"),
    bind(&["C"], Action::FoldAll, "Fold the whole tree"),
    bind(&["t"], Action::NextLanguage, "Next language"),
    bind(&["T"], Action::PreviousLanguage, "Previous language"),
    bind(&["o"], Action::SwitchSide, "Inputs or outputs"),
    bind(&["P"], Action::SwitchPlain, "Plain types, or Pulumi's"),
    bind(&["m"], Action::SwitchExample, "An example, or the types"),
    bind(&["d"], Action::CompareVersions, "Compare with another version"),
    bind(&["z"], Action::Zoom, "Zoom the focused pane"),
    bind(&["w"], Action::Wrap, "Wrap long lines"),
    bind(&["v"], Action::PanesMenu, "Show or hide a pane"),
    bind(&["p"], Action::NextProblem, "Next problem"),
    bind(&["y"], Action::CopyMenu, "Copy"),
    bind(&["Y"], Action::ShowCopied, "Show what was copied"),
    bind(&["r"], Action::TryRule, "Try a CEL rule here"),
    bind(&["x"], Action::Export, "Export the selection"),
    bind(&["e"], Action::Edit, "Open the editor at the line"),
];

const COPY: &[Binding] = &[
    bind(&["p", "y"], Action::CopyPath, "The path"),
    bind(&["s"], Action::CopySelector, "The entry and the path"),
    bind(&["t"], Action::CopyType, "The generated type"),
    bind(&["r"], Action::CopySource, "The raw schema"),
    bind(&["m", "e"], Action::CopyExample, "The example"),
];

const PANES: &[Binding] = &[
    bind(&["r"], Action::SwitchRaw, "The raw schema"),
    bind(&["t"], Action::SwitchTypes, "The types or the example"),
    bind(&["d"], Action::SwitchDetails, "The details"),
];

const PROBLEMS: &[Binding] = &[
    bind(&["Enter"], Action::Open, "Show it in the browser, or unfold"),
    bind(&["f"], Action::Filter, "All, or errors only"),
    bind(&["e"], Action::Edit, "Open the editor at the line"),
];

const CHANGES: &[Binding] = &[
    bind(&["Enter"], Action::Open, "Show it in the browser"),
    bind(&["f"], Action::Filter, "Filter by severity"),
    bind(&["/"], Action::Search, "Filter by words"),
    bind(&["Esc"], Action::Back, "Drop the filters, or go back"),
    bind(&["b"], Action::Regroup, "By entry or by kind"),
    bind(&["v"], Action::SwitchView, "Types or raw schemas"),
    bind(&["t"], Action::NextLanguage, "Next language"),
    bind(&["T"], Action::PreviousLanguage, "Previous language"),
    bind(&["o"], Action::SwitchSide, "Inputs or outputs"),
    bind(&["P"], Action::SwitchPlain, "Plain types, or Pulumi's"),
    bind(&["d"], Action::CompareVersions, "Compare with another version"),
    bind(&["z"], Action::Zoom, "Zoom the focused pane"),
    bind(&["C"], Action::FoldAll, "Fold or unfold every group"),
];

const MIGRATE: &[Binding] = &[
    bind(&["Enter"], Action::Open, "Start, choose, or go on"),
    bind(&["y"], Action::Accept, "Accept; at the end, write"),
    bind(&["n"], Action::Skip, "Skip"),
    bind(&["a"], Action::AcceptChange, "Accept all of this change"),
    bind(&["A"], Action::AcceptSafe, "Accept every safe edit"),
    bind(&["u"], Action::StepBack, "Step back; take an answer back"),
    bind(&["e"], Action::Edit, "Open the editor at the line"),
    bind(&["w"], Action::Finish, "Go to the confirmation"),
    bind(&["U"], Action::Undo, "Undo the last write"),
    bind(&["V"], Action::Verify, "Quit, and run --verify"),
    bind(&["Esc"], Action::Back, "Back to the summary"),
    bind(&["c"], Action::Question, "Go to a question"),
    bind(&["/"], Action::Search, "Answer: search the new schema"),
    bind(&["!"], Action::Negate, "Answer: the opposite flag"),
    bind(&["v"], Action::Values, "Answer: map or type values"),
    bind(&["d"], Action::Drop, "Answer: drop the field"),
    bind(&["m"], Action::Leave, "Answer: leave it, with a note"),
    bind(&["s"], Action::Save, "Save the answers"),
];

const EVERYWHERE: &[Binding] = &[
    bind(&["1", "2", "3", "4", "5"], Action::Screen, "Go to that screen"),
    bind(&["?", "F1"], Action::Help, "Help"),
    bind(&["Ctrl-l"], Action::Redraw, "Redraw"),
    bind(&["Ctrl-z"], Action::Suspend, "Suspend"),
    bind(&["q", "Ctrl-c"], Action::Quit, "Quit"),
];

const NAMED_KEYS: &[(&str, KeyCode)] = &[
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Space", KeyCode::Char(' ')),
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Backspace", KeyCode::Backspace),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("PgUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("F1", KeyCode::F(1)),
];

pub fn is_control(key: KeyEvent) -> bool {
    // AltGr arrives as Ctrl and Alt together on Windows, and types a plain character.
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

/// A terminal sends `Esc` and a quick letter after it as Alt with that letter, and an early `Enter` as Ctrl-j.
pub fn as_typed(key: KeyEvent) -> impl Iterator<Item = KeyEvent> {
    let keys = match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        // These three move by words in a prompt.
        (KeyCode::Char(letter), KeyModifiers::ALT) if !"bfd".contains(letter) => {
            [Some(KeyCode::Esc.into()), Some(key.code.into())]
        }
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => [Some(KeyCode::Enter.into()), None],
        _ => [Some(key), None],
    };
    keys.into_iter().flatten()
}

fn key_name(key: KeyEvent) -> Option<String> {
    match (NAMED_KEYS.iter().find(|(_, code)| *code == key.code), key.code) {
        (Some((name, _)), _) => Some((*name).to_owned()),
        (None, KeyCode::Char(letter)) if is_control(key) => Some(format!("Ctrl-{letter}")),
        (None, KeyCode::Char(letter)) => Some(letter.to_string()),
        _ => None,
    }
}

fn named_key(name: &str) -> Option<KeyEvent> {
    let lower = name.to_lowercase();
    if let Some(letter) = lower.strip_prefix("ctrl-") {
        return letter.parse().ok().map(|letter| KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL));
    }
    let code = NAMED_KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| *code);
    code.or((lower == "lt").then_some(KeyCode::Char('<'))).map(KeyEvent::from)
}

/// Reads keys as `--keys` takes them: characters stand for themselves, and other keys are named, as in `/tls<Enter>`.
pub fn parse_keys(text: &str) -> Result<Vec<KeyEvent>, String> {
    let mut keys = Vec::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter != '<' {
            keys.push(KeyCode::Char(letter).into());
            continue;
        }
        let (name, rest) =
            letters.as_str().split_once('>').ok_or("a `<` is not closed; write <lt> for the character")?;
        keys.push(named_key(name).ok_or_else(|| {
            let names: Vec<_> = NAMED_KEYS.iter().map(|(name, _)| format!("<{name}>")).collect();
            format!("there is no key <{name}>; the names are {}, <Ctrl-x> and <lt>", names.join(", "))
        })?);
        letters = rest.chars();
    }
    Ok(keys)
}
