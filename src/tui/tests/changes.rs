use super::*;

fn comparing(old: &str, new: &str, width: u16, height: u16) -> Still {
    let [old, new] = [old, new].map(|name| Some(Arc::new(source::load(&[name]).unwrap())));
    let load = move || Ok(crate::tui::Loaded { new, old, ..Default::default() });
    open(Setup { first: Screen::Changes, load: Some(Box::new(load)), ..Setup::default() }, width, height)
}

fn nimbus(width: u16, height: u16) -> Still {
    comparing(&sample("providers/nimbus-1.pulumi.json"), &sample("providers/nimbus-2.pulumi.json"), width, height)
}

#[test]
fn a_change_shows_the_old_type_beside_the_new() {
    for (width, height) in [(80, 24), (160, 44)] {
        let mut screen = nimbus(width, height);
        screen.keys("/autoscalers<Enter>").shows(&[
            "Old · TypeScript",
            "autoscalers?:",
            "autoscaler?:",
            "list-to-object",
            "breaking",
        ]);
        screen.keys("v").shows(&[r#""autoscalers": {"#, r#""autoscaler": {"#]);
        screen.keys("<Enter>").is_at("autoscaler");
    }
}

#[test]
fn a_change_that_leaves_the_types_alone_is_shown_in_the_raw_schemas() {
    let folder = Folder::with(&[("old.yaml", DATABASE), ("new.yaml", &DATABASE.replace("maximum: 9", "maximum: 5"))]);
    let mut screen = comparing(&folder.path("old.yaml"), &folder.path("new.yaml"), 80, 24);
    screen.shows(&["47-", "maximum: 9", "47+", "maximum: 5"]).keys("v").shows(&["replicas?:"]);
}

#[test]
fn the_filters_narrow_the_list_and_escape_drops_them() {
    let mut screen = nimbus(160, 60);
    screen.shows(&["  + "]).keys("ff").shows(&["breaking only"]).lacks("  + ");
    screen.keys("/nothing like it<Enter>").shows(&["No change passes"]).keys("<Esc>").shows(&["  + "]);
}

#[test]
fn many_changes_open_as_a_summary_by_kind() {
    let fields: String = (0..100).map(|number| format!("                extra{number}: {{type: string}}\n")).collect();
    let grown =
        DATABASE.replacen("                parameters:\n", &format!("{fields}                parameters:\n"), 1);
    let folder = Folder::with(&[("old.yaml", &grown), ("new.yaml", DATABASE)]);
    let mut screen = comparing(&folder.path("old.yaml"), &folder.path("new.yaml"), 120, 40);
    screen.shows(&["By kind", "▸ removed", "100 breaking"]).lacks("spec.extra1 ");
    screen.keys("l").shows(&["spec.extra1 "]).keys("b").shows(&["By entry"]);
}

#[test]
fn a_successor_shows_in_the_list_in_the_details_and_in_the_browser() {
    let package = |notice: &str| {
        let fields = format!("door: {{type: string{notice}}}, port: {{type: string}}");
        format!("name: shop\nresources:\n  shop:index:Cart: {{inputProperties: {{{fields}}}}}\n")
    };
    let folder = Folder::with(&[("old.yaml", &package("")), ("new.yaml", &package(", deprecationMessage: Use port."))]);
    let mut screen = comparing(&folder.path("old.yaml"), &folder.path("new.yaml"), 100, 30);
    let line = "successor port. The deprecation notice names it.";
    screen.keys("/door<Enter>").shows(&["door  → port", line]);
    screen.keys("<Enter>").is_at("door").shows(&[line]);
}

#[test]
fn each_change_of_one_field_shows_its_own_lines() {
    let pens: String = (0..40).map(|number| format!("                pen{number}: {{type: string}}\n")).collect();
    let with_rules = |rules: &str| {
        let long =
            DATABASE.replacen("                parameters:\n", &format!("{pens}                parameters:\n"), 1);
        long.replacen(
            "            status:\n",
            &format!("              x-kubernetes-validations:\n{rules}            status:\n"),
            1,
        )
    };
    let rule = |number: usize| format!("                - {{rule: has(self.pen{number}), message: needs {number}}}\n");
    let old = with_rules(&(10..30).map(rule).collect::<String>());
    let new = with_rules(&(9..31).map(rule).collect::<String>()).replace("maximum: 9", "maximum: 5");
    let folder = Folder::with(&[("old.yaml", &old), ("new.yaml", &new)]);
    for (width, height) in [(80, 24), (120, 30)] {
        let mut screen = comparing(&folder.path("old.yaml"), &folder.path("new.yaml"), width, height);
        for number in [9, 30] {
            screen.keys(&format!("<Esc>/pen{number}<Enter>")).shows(&[&format!("message needs {number}")]);
            let signed: Vec<String> =
                screen.text().lines().filter(|row| row.contains("+ ")).map(String::from).collect();
            assert!(
                signed.len() == 1 && signed[0].contains(&format!("{{rule: has(self.pen{number})")),
                "{}",
                screen.text()
            );
        }
    }
}
