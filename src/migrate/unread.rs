//! Keeps edits out of the files that were not read in full.

use rustc_hash::FxHashMap;

use super::{FileId, Findings, Project, Safety, Site, Unread};

impl Site {
    /// The file that it is in, and those that it edits.
    fn files(&self) -> impl Iterator<Item = FileId> {
        self.edits.iter().map(|edit| edit.file).chain([self.file])
    }
}

impl Findings {
    /// Takes away the rewrites that would change a file which is reported as unread.
    pub fn leave_unread_files_alone(&mut self, project: &Project) {
        let paths: FxHashMap<FileId, &str> =
            self.unread.iter().filter_map(|it| Some((project.find(&it.path)?.id, it.path.as_str()))).collect();
        for site in &mut self.sites {
            let Some(path) = site.edits.iter().find_map(|edit| paths.get(&edit.file)) else { continue };
            let message = site.message.trim_end_matches('.');
            site.message = format!("{message}. That takes an edit in {path}, which was not read in full.");
            site.safety = Safety::Manual;
            site.edits.clear();
        }
    }

    /// A file in an unknown encoding is searched like any other, but could not be written back. It only counts if
    /// something was found in it.
    pub fn leave_garbled_files_alone(&mut self, project: &Project) {
        let mut files: Vec<FileId> = self.sites.iter().flat_map(Site::files).collect();
        files.retain(|&file| project[file].is_garbled);
        files.sort_unstable();
        files.dedup();
        let reason = "is not text in UTF-8 or UTF-16; save it as UTF-8, or pass --exclude";
        let unread = |file: FileId| Unread { path: project[file].path.clone(), line: None, reason: reason.to_owned() };
        let unread = files.into_iter().map(unread).collect();
        let mut garbled = Findings { sites: std::mem::take(&mut self.sites), unread, ..Findings::default() };
        garbled.leave_unread_files_alone(project);
        self.merge(garbled);
    }
}
