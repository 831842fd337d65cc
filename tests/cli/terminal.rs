//! The binary in a real pseudo-terminal.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Sandbox, repo};

const DATABASE: &str = include_str!("../../samples/crds/database.yaml");
const PATIENCE: Duration = Duration::from_secs(60);
const ENDED: &str = "; echo \"ended with $?\"; stty -a | grep -o -- ' -*icanon'; echo finished; read line";

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    shell: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    bytes: Vec<u8>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Terminal {
    /// Runs a line of shell, in which `$SV` is the binary, and then reports how the terminal was left.
    fn run(sandbox: &Sandbox, line: &str) -> Self {
        let pair = native_pty_system().openpty(size(150, 44)).unwrap();
        let mut command = CommandBuilder::new("bash");
        command.args(["--norc", "-c", &format!("{line}{ENDED}")]);
        command.cwd(sandbox.path(""));
        for (name, value) in sandbox.program("bash").get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            }
        }
        command.env_remove("VISUAL");
        command.env("SV", env!("CARGO_BIN_EXE_schemaview"));
        let shell = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 1 << 14];
            while reader.read(&mut chunk).is_ok_and(|read| read > 0 && sender.send(chunk[..read].to_vec()).is_ok()) {}
        });
        let (keyboard, parser) = (
            pair.master.take_writer().unwrap(),
            vt100::Parser::new(44.try_into().unwrap(), 150.try_into().unwrap(), 0),
        );
        Self { master: pair.master, shell, keyboard, output, parser, bytes: Vec::new() }
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let Ok(chunk) = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                panic!("waited for {what} in\n{}", self.parser.screen().contents());
            };
            self.parser.process(&chunk);
            self.bytes.extend(chunk);
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, words: &str) -> &mut Self {
        self.until(words, |terminal| terminal.parser.screen().contents().contains(words))
    }

    #[track_caller]
    fn is_given_back(&mut self, code: u8) -> &mut Self {
        let screen = self.shows("finished").parser.screen();
        assert!(screen.contents().contains(&format!("ended with {code}\n icanon")), "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}

fn with_database() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api/crds/db.yaml", DATABASE);
    sandbox
}

fn with_default(keep: usize) -> String {
    DATABASE.replace("default: 7", &format!("default: {keep}"))
}

fn save_by_renaming(sandbox: &Sandbox, name: &str, text: &str) {
    std::fs::rename(sandbox.write("draft", text).path("draft"), sandbox.path(name)).unwrap();
}

#[test]
fn the_terminal_is_given_back_on_q_and_on_ctrl_c() {
    for keys in ["q", "/half typed\x03"] {
        Terminal::run(&with_database(), "$SV").shows("Database").keys(keys).is_given_back(0);
    }
}

#[test]
fn the_terminal_is_given_back_and_the_demo_cleared_away_on_sigterm() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::run(&sandbox, "mkdir tmp; TMPDIR=$PWD/tmp bash -c 'echo $$ > pid; exec $SV --demo'");
    terminal.shows("Database");
    assert!(
        Command::new("bash").args(["-c", &format!("kill -TERM {}", sandbox.read("pid"))]).status().unwrap().success()
    );
    terminal.is_given_back(143);
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_again() {
    let sandbox = with_database();
    let mut terminal = Terminal::run(&sandbox, "set -m; bash -c '$SV; true'; echo in the shell; read line; fg");
    assert!(!terminal.shows("Database").keys("\x1a").shows("in the shell").parser.screen().alternate_screen());
    terminal.keys("\n").shows("Database").keys("q").is_given_back(0);
}

#[test]
fn saves_of_every_kind_show_with_events_and_with_polling() {
    for options in ["", "--poll"] {
        let sandbox = with_database();
        let mut terminal = Terminal::run(&sandbox, &format!("$SV watch api/crds {options}"));
        terminal.shows("Database").keys("/backup.keep\r").shows("spec.backup.keep · integer");
        sandbox.write("api/crds/db.yaml", with_default(11));
        terminal.shows("default: 11");
        save_by_renaming(&sandbox, "api/crds/db.yaml", &with_default(12));
        terminal.shows("default: 12");
        (100..200).for_each(|keep| save_by_renaming(&sandbox, "api/crds/db.yaml", &with_default(keep)));
        terminal.shows("default: 199");
        std::fs::remove_dir_all(sandbox.path("api")).unwrap();
        terminal.shows("no such file");
        sandbox.write("api/crds/deeper/db.yaml", with_default(13));
        terminal.shows("default: 13");
        sandbox.write("api/crds/deeper/db.yaml", with_default(0));
        terminal.shows("1 error").shows("spec.backup.keep · integer").keys("q").is_given_back(0);
    }
}

#[test]
fn keys_that_arrive_at_once_mean_what_they_would_one_by_one() {
    let sandbox = with_database();
    Terminal::run(&sandbox, "$SV")
        .shows("Database")
        .keys("/nothing\x1b/backup.keep\rjyp")
        .shows("Copied spec.backup.bucket");
}

#[test]
fn the_editor_gets_the_line_and_the_keyboard() {
    let sandbox = with_database();
    sandbox.write("editor", "#!/bin/bash\necho \"editing $1\"\nread keep\ntext=$(cat \"$2\")\necho \"${text/default: 7/default: $keep}\" > \"$2\"\n");
    std::fs::set_permissions(sandbox.path("editor"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut terminal = Terminal::run(&sandbox, "EDITOR=./editor $SV api --select db.spec.backup.keep");
    terminal
        .shows("default: 7")
        .keys("e")
        .shows("editing +71")
        .keys("42\n")
        .shows("default: 42")
        .keys("q")
        .is_given_back(0);
}

#[test]
fn a_schema_in_a_pipe_is_browsed_copied_from_and_resized_without_colour() {
    let sandbox = with_database();
    let mut terminal = Terminal::run(&sandbox, "cat api/crds/db.yaml | NO_COLOR=1 $SV -");
    terminal.shows("Database").keys("jyp").shows("Copied spec");
    assert!(String::from_utf8_lossy(&terminal.bytes).contains("\x1b]52;c;c3BlYw=="));
    assert!(!String::from_utf8_lossy(&terminal.bytes).contains("38;5;"));
    terminal.master.resize(size(80, 24)).unwrap();
    terminal.parser.screen_mut().set_size(24.try_into().unwrap(), 80.try_into().unwrap());
    terminal.until("the footer in row 24", |terminal| {
        terminal.parser.screen().contents_between(23, 0, 23, 80).contains("? help")
    });
    terminal.keys("q").is_given_back(0);
}

#[test]
fn a_copy_goes_to_the_systems_clipboard_or_says_that_it_may_not_have() {
    let sandbox = with_database();
    sandbox.write("xclip.sh", "#!/bin/sh\ncat > clipboard\n");
    let line = "$SV api; mkdir bin; install xclip.sh bin/xclip; DISPLAY=:none PATH=$PWD/bin:$PATH $SV api --select db.spec.engine";
    let mut terminal = Terminal::run(&sandbox, line);
    terminal.shows("Database").keys("jys").shows("if the terminal allows it").keys("Y").shows("Any key goes back");
    assert!(!terminal.shows("storage.example.com/v1/Database.spec\n").parser.screen().alternate_screen());
    terminal
        .keys(" ")
        .shows("Browse")
        .keys("q")
        .shows("spec.engine · string")
        .keys("yp")
        .shows("Copied spec.engine   ");
    assert_eq!(sandbox.read("clipboard"), "spec.engine");
}

#[test]
fn the_language_is_remembered_but_not_by_a_picture() {
    let sandbox = with_database();
    Terminal::run(&sandbox, "$SV api").shows("TypeScript").keys("ttP").shows("Go · plain").keys("q").is_given_back(0);
    Terminal::run(&sandbox, "$SV api").shows("Go · plain").keys("q").is_given_back(0);
    assert!(sandbox.run(&["snapshot", "api", "--format", "screen"]).exits(0).out.contains("TypeScript · inputs"));
}

#[test]
fn x_exports_the_selection_and_overwrites_nothing() {
    let sandbox = with_database();
    sandbox.write("Database.spec.storage.json", "mine");
    let mut terminal = Terminal::run(&sandbox, "$SV api --select db.spec.storage");
    terminal
        .shows("spec.storage · object")
        .keys("x")
        .shows("Export")
        .keys("\r")
        .shows("Wrote Database.spec.storage-2.json");
    assert_eq!(sandbox.read("Database.spec.storage.json"), "mine");
    assert_eq!(
        sandbox.read("Database.spec.storage-2.json"),
        sandbox.run(&["snapshot", "api", "--select", "db.spec.storage"]).exits(0).out
    );
}

#[test]
fn a_source_that_cannot_be_read_ends_with_2_on_a_sound_terminal() {
    Terminal::run(&Sandbox::new(), "$SV nowhere").is_given_back(2).shows("nowhere: no such file");
    Terminal::run(&Sandbox::new(), "$SV -").is_given_back(2).shows("Pipe a schema in");
    Terminal::run(&Sandbox::new(), "echo 'a: [' | $SV -").is_given_back(2).shows("<stdin>:");
}

#[test]
fn diff_opens_its_screen_and_keeps_its_exit_code() {
    let providers = repo("samples/providers");
    let line = format!("$SV diff '{providers}/nimbus-1.pulumi.json' '{providers}/nimbus-2.pulumi.json'");
    Terminal::run(&Sandbox::new(), &line).shows("Old · TypeScript").keys("q").is_given_back(1);
}

#[test]
fn the_walkthrough_writes_on_a_confirmed_key_and_undo_takes_it_back() {
    let (sandbox, providers) = (Sandbox::new(), repo("samples/providers"));
    let program = "import * as nimbus from \"@pulumi/nimbus\";\nnew nimbus.Cluster(\"a\", { name: \"a\", region: \"b\", autoscalers: [{ minNodes: 1, maxNodes: 2 }] });\n";
    sandbox.write("index.ts", program);
    let line =
        format!("$SV migrate --from '{providers}/nimbus-1.pulumi.json' --to '{providers}/nimbus-2.pulumi.json' .");
    let mut terminal = Terminal::run(&sandbox, &line);
    terminal.shows("1 site in 1 file").keys("\r").shows("1 of 1").keys("y").shows("Write 1 site");
    assert_eq!(sandbox.read("index.ts"), program);
    terminal.keys("y").shows("Nothing is left to do").keys("q").is_given_back(0).shows("Rewrote 1 site in index.ts");
    assert!(sandbox.read("index.ts").contains("autoscaler: { minNodes: 1, maxNodes: 2 } }"));
    sandbox.run(&["undo"]).exits(0);
    assert_eq!(sandbox.read("index.ts"), program);
}

#[test]
fn a_newcomer_gets_from_the_demos_first_screen_to_a_written_migration() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::run(&sandbox, "$SV --demo");
    terminal.shows("Press 4 to try a migration").keys("4").shows("Samples").keys("\r").shows("By change");
    terminal.keys("Aw").shows("Write ").keys("y").shows("Rewrote").keys("q").is_given_back(0);
    assert_eq!(sandbox.path("").read_dir().unwrap().count() + sandbox.home().read_dir().unwrap().count(), 0);
}

#[test]
fn without_a_terminal_the_bare_command_says_what_to_run() {
    assert!(with_database().run(&[]).exits(2).err.contains("schemaview explain"));
}

#[test]
fn no_tui_prints_one_report_for_each_save_and_ends_with_its_reader() {
    let sandbox = with_database();
    sandbox.write("old.yaml", DATABASE);
    let mut child =
        sandbox.command(&["watch", "api", "--no-tui", "--against", "old.yaml"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut until =
        |words: &str| lines.by_ref().take_while(|line| !line.contains(words)).collect::<Vec<_>>().join("\n");
    assert!(until("-- against").contains("== watching api"));
    save_by_renaming(&sandbox, "api/crds/db.yaml", &with_default(0));
    let report = until("-- against");
    assert!(report.contains("== changed: api/crds/db.yaml") && report.contains("db.yaml:74"), "{report}");
    save_by_renaming(&sandbox, "api/crds/db.yaml", "kind: CustomResourceDefinition\nspec: [\n");
    let reports = until("Not compared");
    assert!(reports.contains("spec.backup.keep") && reports.matches("== ").count() == 1, "{reports}");
    drop(lines);
    // Another test may be starting a process, which holds this pipe for a moment.
    let deadline = Instant::now() + PATIENCE;
    for keep in (1..).take_while(|_| child.try_wait().unwrap().is_none() && Instant::now() < deadline) {
        save_by_renaming(&sandbox, "api/crds/db.yaml", &with_default(keep));
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)));
}

#[test]
fn a_provider_is_picked_and_its_screen_opens_before_the_schemas_come() {
    let sandbox = crate::upgrade::sandbox();
    crate::upgrade::terraform_root(&sandbox, "app", "1.0.0");
    let held = "#!/bin/sh\nuntil [ -f \"$WORK/go\" ]; do sleep 0.05; done\nexec \"$WORK/bin/terraform\" \"$@\"\n";
    sandbox.write("held.sh", held);
    let line =
        "mkdir slow; install held.sh slow/terraform; export WORK=$PWD PATH=$PWD/slow:$PATH; cd app; $SV upgrade; $SV";
    let mut terminal = Terminal::run(&sandbox, line);
    terminal.shows("acme/edge  1.0.0").keys("\r").shows("Version:").keys("2\r").shows("Migrate");
    sandbox.write("go", "");
    terminal.shows("2 sites in 2 files").keys("q").shows("The schema files under this folder").keys("\r");
    terminal.shows("edge_site").keys("q").is_given_back(0);
}
