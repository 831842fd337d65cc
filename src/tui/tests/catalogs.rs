//! Long catalogs, and folders that hold one definition several times.

use serde_json::json;

use super::*;

/// Twelve kinds with their lists in each of two groups, and the types that they share.
pub fn api() -> Folder {
    let refer = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let object = |properties| json!({"type": "object", "properties": properties});
    let mut definitions = json!({
        "farm.meta.Meta": object(json!({"name": {"type": "string"}, "labels": {"type": "object", "additionalProperties": {"type": "string"}}})),
        "farm.v1.Spec": object(json!({"pens": {"type": "array", "items": refer("farm.v1.Pen")}, "spare": refer("farm.v1.Pen")})),
        "farm.v1.Pen": {"type": "object", "required": ["gate"], "properties":
            {"gate": {"type": "string"}, "hayloft": {"type": "integer"}, "inner": refer("farm.v1.Pen")}},
    });
    for (group, number) in ["", "fields"].into_iter().flat_map(|group| (0..12).map(move |number| (group, number))) {
        let kind = format!("Barn{number}");
        let own = json!({"metadata": refer("farm.meta.Meta"), "spec": refer("farm.v1.Spec")});
        let items = json!({"items": {"type": "array", "items": refer(&format!("{group}.{kind}"))}});
        for (kind, properties) in [(kind.clone(), own), (format!("{kind}List"), items)] {
            let mut definition = object(properties);
            definition["description"] = format!("About {kind}.").into();
            definition["x-kubernetes-group-version-kind"] = json!([{"group": group, "version": "v1", "kind": kind}]);
            definitions[format!("{group}.{kind}")] = definition;
        }
    }
    Folder::with(&[("api.json", &format!("{:#}", json!({"swagger": "2.0", "definitions": definitions})))])
}

#[test]
fn a_long_catalog_is_grouped_with_lists_and_types_set_aside() {
    let folder = api();
    let mut screen = open(browsing(&[&folder.path("api.json")]), 120, 40);
    screen.shows(&["▾ core", "▸ Barn3 v1", "▸ Lists", "▾ fields", "▸ Named types", "About Barn3."]).lacks("Barn3List");
    let before = screen.keys("Cj").shows(&["▸ core", "▸ fields"]).text();
    screen.keys("/barn7 hayloft").is_at("spec.pens.hayloft").lacks("Barn7List");
    assert_eq!(screen.keys("<Esc>").text(), before);
    assert_eq!(screen.keys("ll").entry(), "fields/v1/Barn0");
    assert_eq!(screen.keys("/barn3list<Enter>").entry(), "v1/Barn3List");
}

#[test]
fn a_provider_is_grouped_by_service_and_checked_on_request() {
    let block = json!({"block": {"block_types": {"disk": {"nesting_mode": "list", "max_items": 1, "block": {}}}}});
    let names = ["db", "net"].into_iter().flat_map(|service| (0..40).map(move |n| format!("sky_{service}_thing{n}")));
    let resources: serde_json::Map<_, _> = names.map(|name| (name, block.clone())).collect();
    let dump =
        json!({"format_version": "1.0", "provider_schemas": {"example.com/acme/sky": {"resource_schemas": resources}}});
    let folder = Folder::with(&[("sky.json", &dump.to_string())]);
    let mut screen = open(checking(&[&folder.path("sky.json")]), 120, 40);
    screen.shows(&["▸ sky_db", "▸ sky_net"]).keys("p").shows(&["checked once you open"]);
    screen.keys("2").shows(&["80 warnings"]);
}

#[test]
fn the_plain_browser_lists_what_check_finds() {
    let folder = Folder::with(&[("db.yaml", &DATABASE.replace("default: 7", "default: 0"))]);
    open(checking(&[&folder.path("")]), 120, 40).shows(&["backup ✗"]).keys("2").shows(&["db.yaml:74", "1 error"]);
}

#[test]
fn the_tree_has_the_copy_that_is_worked_on_and_the_others_are_one_problem() {
    let old = DATABASE.replace("default: 7", "default: 0").replace("v1beta1", "v1alpha1") + "# a longer file\n";
    let folder = Folder::with(&[
        ("charts/db/crds/db.yaml", &DATABASE.replace("default: 7", "default: 70")),
        ("config/crd/bases/db.yaml", DATABASE),
        ("config/db-1.2.yaml", &old),
        ("archive/db.yaml", &old),
    ]);
    let mut screen = open(checking(&[&folder.path("")]), 170, 40);
    screen.lacks("v1alpha1").keys("/backup.keep<Enter>").shows(&["default: 7 "]).lacks("✗");
    screen.keys("2").shows(&["▸ ! other copies in 3 files, with 2 errors", "config/crd/bases"]).lacks("db-1.2.yaml");
    screen.keys("<Enter>").shows(&["db-1.2.yaml:74", "a different copy of Database"]).keys("1");
    folder.write("charts/db/crds/db.yaml", &DATABASE.replace("default: 7", "default: 8"));
    screen.reread().shows(&["default: 8"]);
    let listed = [folder.path("archive"), folder.path("config/crd")];
    open(checking(&[&listed[0], &listed[1]]), 170, 40).keys("/backup.keep<Enter>").shows(&["default: 0"]);
}

#[test]
fn d_compares_a_kind_with_its_other_version_and_leaves_other_changes_alone() {
    let folder = Folder::with(&[("db.yaml", DATABASE)]);
    let mut setup = browsing(&[&folder.path("db.yaml")]);
    setup.wanted.baseline = vec![sample("crds/database.yaml")];
    let mut screen = open(setup, 120, 40);
    screen.keys("/engine<Enter>d").shows(&["5 Versions", "Database v1beta1 → v1", "spec.backup"]);
    screen.keys("3").shows(&["No changes"]);
    folder.write("db.yaml", &DATABASE.replace("backup:", "spare:"));
    screen.reread().keys("5").shows(&["spec.spare"]).keys("<Esc>").is_at("spec.engine").shows(&["engine · string"]);
    open(browsing(&[&sample("providers/nimbus-2.pulumi.json")]), 120, 40).keys("d").shows(&["several versions"]);
}

#[test]
fn a_repository_opens_on_its_own_kind_and_not_on_a_fixture() {
    let fixture = DATABASE.replace("storage.example.com", "a.example.com");
    let folder = Folder::with(&[("config/testdata/a.yaml", &fixture), ("config/crd/db.yaml", DATABASE)]);
    let mut screen = open(browsing(&[&folder.path("")]), 120, 40);
    assert_eq!(screen.shows(&["a.example.com", "▾ spec"]).entry(), "storage.example.com/v1/Database");
}

#[test]
fn nothing_is_called_free_of_problems_while_files_are_read() {
    let mut screen = open(checking(&[&sample("crds/database.yaml")]), 120, 40);
    screen.keys("2").shows(&["No problems"]);
    let mut update = screen.feed.read(&drop).unwrap();
    let catalog = Arc::clone(&screen.app.context.edition.catalog);
    update.sources = Some(crate::io::reload::Reading { catalog, progress: Some((1, 9)), ..Default::default() });
    screen.update(Event::Read(Box::new(update)));
    screen.shows(&["Reading…"]).lacks("No problems").keys("1p").shows(&["Still checking"]);
}

#[test]
fn a_long_name_stays_apart_from_its_field_among_the_problems() {
    let mut screen = open(checking(&[&sample("providers/nimbus-2.terraform.json")]), 80, 24);
    screen.keys("2").shows(&["nimbus_load_balan… …"]);
}
