use super::*;
use crate::migrate::{Encoding, Language};

/// Each requirement as `ROOT NAME CONSTRAINT FILE`, and how it is written unless that is plain.
fn check(files: &[(&str, &str)], expected: &[&str]) {
    for ending in ["\n", "\r\n"] {
        let mut sorted = files.to_vec();
        sorted.sort_unstable();
        let file = |(id, (path, text)): (usize, (&str, &str))| {
            SourceFile::new(FileId(id), path.to_owned(), Language::Settings, text.replace('\n', ending), Encoding::Utf8)
        };
        let project = Project { files: sorted.into_iter().enumerate().map(file).collect(), ..Project::default() };
        let line = |it: Requirement| {
            let (file, root) = (&project[it.file], if it.root.is_empty() { "." } else { &it.root });
            assert!(it.written == Written::Elsewhere || file.slice(it.span.clone()) == it.constraint);
            let written = match it.written {
                Written::Here if it.is_indirect => " indirect".to_owned(),
                Written::Here => String::new(),
                Written::Elsewhere => " elsewhere".to_owned(),
                Written::SharedWith(other) => format!(" with {other}"),
            };
            format!("{root} {} {} {}{written}", it.provider.name, it.constraint, file.path)
        };
        assert_eq!(Vec::from_iter(requirements(&project).into_iter().map(line)), expected);
    }
}

#[test]
fn a_project_file_has_versions_in_attributes_elements_and_properties() {
    let project = r#"<?xml version="1.0" encoding="utf-16"?>
        <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
          <PropertyGroup><Oven>1.0.0</Oven><oven>$(Baker)</oven><Baker>4.1.0</Baker><All>7.0</All><Loop>$(Loop)</Loop></PropertyGroup>
          <PropertyGroup Condition="'$(Next)' == 'true'"><Baker>4.2.0</Baker></PropertyGroup>
          <ItemGroup>
            <!-- <PackageReference Include="Pulumi.Gone" Version="1.0.0" /> -->
            <PackageReference Include="Pulumi" Version="$(All)" />
            <PackageReference Include="Pulumi.FSharp" Version="3.*" />
            <PackageReference version='2.*' Include='pulumi.azurenative' />
            <PackageReference Include="Pulumiverse.Mill"><Version> <!-- why -->
              [3.0,4.0) </Version></PackageReference>
            <PackageReference Include="Acme.PulumiPackage.Oven" Version="[$(OVEN)]" />
            <PackageReference Include="Pulumi.Well" Version="$(All)" />
            <PackageReference Include="Pulumi.Ring" Version="$(Loop)" />
            <PackageReference Include="Pulumi.Lost" />
          </ItemGroup>
        </Project>"#;
    let expected = [
        ". azure-native 2.* a.csproj",
        ". mill [3.0,4.0) a.csproj",
        ". oven 4.1.0 a.csproj",
        ". oven 4.2.0 a.csproj",
        ". well 7.0 a.csproj with Pulumi",
        ". ring $(Loop) a.csproj",
        ". lost  a.csproj elsewhere",
    ];
    check(&[("a.csproj", project)], &expected);
}

#[test]
fn a_project_takes_versions_from_the_files_above_it() {
    let items = |items: &str| format!("<Project><ItemGroup>{items}</ItemGroup></Project>");
    let central = items(
        r#"<PackageVersion Include="Pulumi.Mill" Version="$(Mill)"/><PackageVersion Include="Pulumi.Well" Version="1.0.0"/>"#,
    );
    let above = r#"<Project><Import Project="$([MSBuild]::GetPathOfFileAbove($(MSBuildThisFile), '$(MSBuildThisFileDirectory)../'))"/></Project>"#;
    let files = [
        (
            "Directory.Build.props",
            r#"<Project><Import Project="$(MSBuildThisFileDirectory)eng\Versions.props"/></Project>"#,
        ),
        ("eng/versions.props", "<Project><PropertyGroup><Mill>2.1.0</Mill></PropertyGroup></Project>"),
        ("Directory.Packages.props", &central),
        ("a/Directory.Build.props", above),
        ("a/a.csproj", &items(r#"<PackageReference Include="Pulumi.Mill"/>"#)),
        ("b/b.fsproj", &items(r#"<PackageReference Include="Pulumi.Mill" VersionOverride="2.0.0"/>"#)),
        ("c/c.csproj", &items(r#"<PackageReference Include="Pulumi.Mill" Version="1.0.0"/>"#)),
        ("c/Directory.Build.targets", &items(r#"<PackageReference Update="Pulumi.Mill" Version="1.5.0"/>"#)),
    ];
    let expected = [
        "a mill 2.1.0 eng/versions.props",
        "b mill 2.0.0 b/b.fsproj",
        "c mill 1.5.0 c/Directory.Build.targets",
        ". well 1.0.0 Directory.Packages.props indirect",
    ];
    check(&files, &expected);
}

#[test]
fn a_pom_inherits_properties_and_managed_versions() {
    let dependency = |name: &str, more: &str| {
        format!("<dependency><groupId>com.pulumi</groupId>\n<artifactId>{name}</artifactId>{more}</dependency>")
    };
    let parent = format!(
        "<project><artifactId>all</artifactId><properties><mill.version>2.1.0</mill.version></properties>
        <dependencyManagement><dependencies>{}</dependencies></dependencyManagement></project>",
        dependency("mill", "<version>${mill.version}</version>")
    );
    let child = |properties: &str, dependencies: &str| {
        format!(
            "<project><parent><artifactId>all</artifactId></parent><groupId>com.pulumi</groupId><artifactId>own</artifactId>
            <version>1.0</version><properties>{properties}</properties><dependencies>{dependencies}</dependencies></project>"
        )
    };
    let exclusion =
        "<exclusions><exclusion><groupId>com.pulumi</groupId><artifactId>gone</artifactId></exclusion></exclusions>";
    let a = child("", &[dependency("mill", exclusion), dependency("pulumi", "<version>1.0</version>")].concat());
    let more =
        [dependency("mill", ""), dependency("azure-native", "<version>(2.0,3.0]</version>"), dependency("lost", "")];
    let b = child("<mill.version>2.0.0</mill.version>", &more.concat());
    let expected = [
        "a mill 2.1.0 pom.xml",
        "x/b mill 2.0.0 x/b/pom.xml",
        "x/b azure-native (2.0,3.0] x/b/pom.xml",
        "x/b lost  x/b/pom.xml elsewhere",
    ];
    check(&[("pom.xml", &parent), ("a/pom.xml", &a), ("x/b/pom.xml", &b)], &expected);
}

#[test]
fn a_gradle_script_is_read_in_its_customary_forms() {
    let top = ("build.gradle", "ext {\n  above = '2.1.0'\n  versions = [mill: '2.1.0']\n}\n");
    let properties = ("gradle.properties", "# mill.version=1.0\nmill.version = 2.1.0 \nshared:2.1.0\n");
    for (script, constraint, file) in [
        (
            "maven { url 'https://example.com' }; implementation 'com.pulumi:mill:2.+' // 'com.pulumi:gone:1'",
            "2.+",
            "a/build.gradle",
        ),
        (
            "/* \"com.pulumi:gone:1\"\n*/ implementation(\"com.pulumi:mill:(2.0,3.0]@jar\")",
            "(2.0,3.0]",
            "a/build.gradle",
        ),
        ("implementation group: 'com.pulumi', name: 'mill', version: '2.1.0'", "2.1.0", "a/build.gradle"),
        ("implementation(group = \"com.pulumi\", name = \"mill\", version = above)", "2.1.0", "build.gradle"),
        ("implementation('com.pulumi:mill') {\n  version { strictly '2.1.0' }\n}", "2.1.0", "a/build.gradle"),
        ("val above: String = \"2.0.0\"\napi(\"com.pulumi:mill:$above\")", "2.0.0", "a/build.gradle"),
        ("val v by extra(\"2.0.0\")\napi(\"com.pulumi:mill:\" + v)", "2.0.0", "a/build.gradle"),
        ("extra[\"v\"] = \"2.0.0\"\napi(\"com.pulumi:mill:${extra[\"v\"]}\")", "2.0.0", "a/build.gradle"),
        ("api \"com.pulumi:mill:${rootProject.versions.mill}\"", "2.1.0", "build.gradle"),
        ("api(\"com.pulumi:mill:${property(\"mill.version\")}\")", "2.1.0", "gradle.properties"),
        (
            "api \"com.pulumi:mill:$shared\"\napi \"org.acme:lib:$shared\"",
            "2.1.0",
            "gradle.properties with org.acme:lib",
        ),
        ("def v = '2.' + minor\napi \"com.pulumi:mill:$v\"; exclude('com.pulumi', 'gone')", "$v", "a/build.gradle"),
        ("api \"com.pulumi:mill:${above}.1\"", "${above}.1", "a/build.gradle"),
        ("api 'com.pulumi:mill'", "", "a/build.gradle elsewhere"),
    ] {
        check(&[top, properties, ("a/build.gradle", script)], &[&format!("a mill {constraint} {file}")]);
    }
}

#[test]
fn a_catalog_serves_the_build_around_it() {
    let catalog = r#"
        [versions]
        mill = "2.1.0"
        oven = { strictly = "[4.0,5.0[", prefer = "4.1.0" }
        [libraries]
        mill = { module = "com.pulumi:mill", version.ref = "mill" }
        oven = { group = "com.pulumiverse", name = "oven", version.ref = "oven" }
        pulumi = "com.pulumi:pulumi:1.0.0"
        well = 'com.pulumi:well:7.+'
    "#;
    let expected = ["mill 2.1.0", "oven [4.0,5.0[", "oven 4.1.0", "well 7.+"]
        .map(|it| format!("a {it} a/gradle/libs.versions.toml"));
    check(&[("a/gradle/libs.versions.toml", catalog)], &expected.each_ref().map(String::as_str));
}
