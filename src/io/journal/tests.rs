use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::io::project;

struct Scene {
    root: PathBuf,
    store: Store,
    project: Project,
    _folder: TempDir,
}

impl Scene {
    fn new() -> Scene {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        for name in ["a.tf", "b.tf"] {
            fs::write(root.join(name), "old").unwrap();
        }
        let store = Store::open(folder.path().join("state")).unwrap();
        Scene { project: project::read(&root, &[]).unwrap(), root, store, _folder: folder }
    }

    fn write(&self) -> Result<()> {
        let rewrites = self.project.files.iter().map(|file| Rewrite { file: file.id, text: "new".to_owned() });
        write_with(&self.store, &self.root, &self.project, &rewrites.collect::<Vec<_>>())
    }

    fn undo(&self) -> Option<Undone> {
        undo_with(&self.store, |folder| folder == self.root, false).unwrap()
    }

    /// Leaves things as a kill does once `moved` files are in place.
    fn cut_off(&self, moved: usize) {
        let file = |name: &str| Replacement {
            name: name.to_owned(),
            path: self.root.join(name),
            old: b"old".to_vec(),
            new: b"new".to_vec(),
        };
        let files = ["a.tf", "b.tf"].map(file);
        self.store.begin(&self.root, &files).unwrap();
        for (position, file) in files.iter().enumerate() {
            fs::write(if position < moved { file.path.clone() } else { staging_path(&file.path) }, "new").unwrap();
        }
    }

    /// Of every file in the folder, in order.
    fn contents(&self) -> Vec<String> {
        let mut paths: Vec<_> = fs::read_dir(&self.root).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

#[test]
fn a_file_that_changed_since_it_was_read_stops_every_write() {
    let scene = Scene::new();
    fs::write(scene.root.join("b.tf"), "mine").unwrap();
    assert_eq!(scene.write().unwrap_err().headline(), "b.tf: has changed since it was read");
    assert_eq!(scene.contents(), ["old", "mine"]);
    assert!(scene.undo().is_none());
}

#[test]
fn undo_restores_from_every_point_at_which_a_write_can_be_cut_off() {
    for moved in 0..=2 {
        let scene = Scene::new();
        scene.cut_off(moved);
        assert_eq!(scene.undo().unwrap().restored.len(), moved);
        assert_eq!(scene.contents(), ["old", "old"]);
    }
}

#[test]
fn half_a_migration_has_to_be_undone_before_the_next() {
    let scene = Scene::new();
    scene.cut_off(1);
    assert!(scene.write().unwrap_err().cause.contains("cut off"));
    scene.undo().unwrap();
    scene.write().unwrap();
    assert_eq!(scene.contents(), ["new", "new"]);
}

#[test]
fn a_run_that_was_cut_off_before_it_changed_anything_is_forgotten() {
    let scene = Scene::new();
    scene.cut_off(0);
    scene.write().unwrap();
    assert_eq!(scene.contents(), ["new", "new"]);
    scene.undo().unwrap();
    assert!(scene.undo().is_none());
}

#[test]
fn migrations_of_other_folders_do_not_push_out_a_journal() {
    let scene = Scene::new();
    scene.write().unwrap();
    let other = scene.root.with_file_name("other");
    for _ in 0..=store::KEPT_JOURNALS {
        scene.store.begin(&other, &[]).unwrap().finish();
    }
    assert_eq!(scene.undo().unwrap().restored.len(), 2);
    let undone = std::iter::from_fn(|| undo_with(&scene.store, |folder| folder == other, false).unwrap());
    assert_eq!(undone.count(), store::KEPT_JOURNALS);
}

#[cfg(unix)]
#[test]
fn a_file_that_became_a_link_out_of_the_folder_is_not_followed() {
    let scene = Scene::new();
    let outside = scene.root.with_file_name("outside.tf");
    fs::rename(scene.root.join("b.tf"), &outside).unwrap();
    std::os::unix::fs::symlink(&outside, scene.root.join("b.tf")).unwrap();
    assert_eq!(scene.write().unwrap_err().headline(), "b.tf: leads out of the folder");
    assert_eq!(scene.contents(), ["old", "old"]);
}
