//! Text in, text out. In a program, `«old¦new»` is text that the migration changes, and a line `--- path` begins
//! another file. Every result is migrated again, and must then stay as it is.

mod bounds;
mod csharp;
mod java;
mod kinds;
mod names;
mod proofs;
mod python;
mod successors;
mod typescript;

use serde_json::{Value, json};

use crate::formats;
use crate::migrate::{Options, Plan, Project, Safety, plan};
use crate::schema::Catalog;

fn catalog(schema: &Value) -> Catalog {
    Catalog::new([&formats::read_text("schema.json", &schema.to_string()).unwrap()])
}

/// Two versions of a provider, with one change of each kind.
fn acme(is_new: bool) -> Catalog {
    let pick = |old: Value, new: Value| if is_new { new } else { old };
    let name = |old: &'static str, new: &'static str| if is_new { new } else { old };
    let named = |name: &str| json!({ "$ref": format!("#/types/acme:index/{name}:{name}") });
    let list = |items: Value| json!({ "type": "array", "items": items });
    let [text, integer] = ["string", "integer"].map(|ty| json!({ "type": ty }));
    let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required });
    let route = name("ServerRoutes", "ServerRoute");
    let inputs = json!({
        name("subjects", "subject"): pick(list(named("ServerSubject")), named("ServerSubject")),
        "routes": pick(named(route), list(named(route))),
        "limits": pick(list(named("ServerLimits")), named("ServerLimits")),
        "port": pick(integer.clone(), text.clone()),
        "size": pick(text.clone(), json!({ "type": "boolean" })),
        name("legacy", "fresh"): pick(text.clone(), integer.clone()),
        "networkId": integer, "peerIds": list(integer.clone()), "label": text,
        "extra": { "$ref": "pulumi.json#/Any" },
    });
    let mut outputs = inputs.clone();
    outputs[name("backup", "backups")] = pick(named("ServerBackup"), list(named("ServerBackup")));
    outputs["window"] = named("ServerLimits");
    let always =
        [name("backup", "backups"), name("subjects", "label"), name("window", "label"), "routes", "limits", "port"];
    let server = json!({ "inputProperties": inputs, "properties": outputs, "required": always });
    let disk = json!({ "inputProperties": { "zone": text, "label": text }, "requiredInputs": [name("label", "zone"), "label"] });
    let mut schema = json!({
        "name": "acme",
        "meta": { "moduleFormat": "(.*)(?:/[^/]*)" },
        "provider": { "inputProperties": { name("retries", "retry"): pick(list(named("ServerLimits")), named("ServerLimits")) } },
        "resources": {
            "acme:index/server:Server": server,
            "acme:storage/disk:Disk": disk,
            "acme:index/gateway:Gateway": { "inputProperties": { "subjects": list(named("ServerSubject")) } },
        },
        "functions": { "acme:index/getServer:getServer": { "inputs": object(inputs, &[]), "outputs": object(outputs, &always) } },
        "types": {
            "acme:index/ServerSubject:ServerSubject": object(json!({ "commonName": text }), &["commonName"]),
            "acme:index/ServerLimits:ServerLimits": object(json!({ "cpu": integer }), &["cpu"]),
            format!("acme:index/{route}:{route}"): object(json!({ "path": text }), &["path"]),
            "acme:index/ServerBackup:ServerBackup": object(
                json!({ name("plan", "plans"): pick(named("ServerLimits"), list(named("ServerLimits"))) }),
                &[name("plan", "plans")],
            ),
        },
    });
    if !is_new {
        schema["resources"]["acme:index/relic:Relic"] = json!({ "inputProperties": { "age": integer } });
    }
    catalog(&schema)
}

struct Upgrade {
    old: Option<Catalog>,
    new: Catalog,
    options: Options,
    /// The path of a program's first file, and what that begins with.
    main: (&'static str, &'static str),
}

impl Upgrade {
    /// Between two versions of a package called acme, each given by its `resources`, `functions` and `types`.
    fn between(old: Value, new: Value, main: &'static str) -> Upgrade {
        let package = |mut parts: Value| {
            parts["name"] = "acme".into();
            catalog(&parts)
        };
        let header = match main.rsplit('.').next() {
            Some("ts") => "import * as acme from '@pulumi/acme';\n",
            Some("py") => "import pulumi_acme as acme\n",
            _ => "",
        };
        Upgrade { old: Some(package(old)), new: package(new), options: Options::default(), main: (main, header) }
    }

    /// The notes on `program`.
    fn notes(&self, program: &str) -> Vec<String> {
        self.plan(&self.files(program, 0)).notes.into_iter().map(|note| note.message).collect()
    }

    /// Nothing in `program` is safe, and with the rewrites for review it migrates.
    #[track_caller]
    fn offers(&self, program: &str) {
        assert_eq!(self.plan(&self.files(program, 0)).up_to(Safety::Safe), [0; 0], "in\n{program}");
        assert_eq!(self.run(program, Safety::Review), [""; 0], "in\n{program}");
    }

    fn of_acme(main: &'static str, header: &'static str) -> Upgrade {
        Upgrade { old: Some(acme(false)), new: acme(true), options: Options::default(), main: (main, header) }
    }

    /// The files of `program`, with the old side of each change or with the new.
    fn files(&self, program: &str, side: usize) -> Vec<(String, String)> {
        let sides = program
            .split(['«', '»'])
            .enumerate()
            .map(|(at, part)| if at % 2 == 0 { part } else { part.split('¦').nth(side).unwrap() });
        let text = format!("{}\n{}{}\n", self.main.0, self.main.1, sides.collect::<String>());
        let file = |part: &str| part.split_once('\n').map(|(path, text)| (path.to_owned(), text.to_owned())).unwrap();
        let mut files: Vec<_> = text.split("--- ").map(file).collect();
        files.sort();
        files
    }

    fn plan(&self, files: &[(String, String)]) -> Plan {
        let project = Project::of_texts(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        let plan = plan(project, self.old.as_ref(), Some(&self.new), &self.options);
        assert_eq!(plan.unread, [], "{files:#?}");
        plan
    }

    /// What is left for a person, after the rewrites up to `limit` gave the new side of `program`.
    #[track_caller]
    fn run(&self, program: &str, limit: Safety) -> Vec<String> {
        let mut files = self.files(program, 0);
        let left = |plan: &Plan| -> Vec<String> {
            plan.sites
                .iter()
                .filter(|site| site.safety > limit)
                .map(|site| format!("{} {}: {}", site.safety.name(), site.recipe, site.message))
                .collect()
        };
        let first = self.plan(&files);
        let outcome = first.apply(&first.up_to(limit));
        assert!(outcome.held_back.is_empty(), "{:?} in\n{program}", outcome.held_back);
        for rewrite in outcome.rewrites {
            files[rewrite.file.0].1 = rewrite.text;
        }
        for (got, wanted) in files.iter().zip(self.files(program, 1)) {
            assert!(*got == wanted, "got\n{}\nwanted\n{}\nleft {:#?}", got.1, wanted.1, left(&first));
        }
        let second = self.plan(&files);
        let again = second.apply(&second.up_to(limit)).rewrites;
        assert!(again.is_empty(), "a second run gives\n{}", again[0].text);
        assert_eq!(left(&second).len(), left(&first).len(), "a second run leaves {:#?} in\n{program}", left(&second));
        left(&first)
    }

    /// Each program migrates safely, and nothing is left.
    #[track_caller]
    fn migrates(&self, programs: &[&str]) {
        for program in programs {
            assert_eq!(self.run(program, Safety::Safe), [""; 0], "in\n{program}");
        }
    }

    /// Each program leaves a site that is described with these words.
    #[track_caller]
    fn leaves(&self, programs: &[(&str, &str)]) {
        for (program, words) in programs {
            let left = self.run(program, Safety::Safe);
            assert!(left.iter().any(|site| site.contains(words)), "no `{words}` among {left:#?} in\n{program}");
        }
    }
}
