use super::Upgrade;

fn upgrade() -> Upgrade {
    let header = "import * as pulumi from \"@pulumi/pulumi\";\nimport * as acme from \"@pulumi/acme\";\n";
    Upgrade::of_acme("index.ts", header)
}

fn with_server() -> Upgrade {
    let header = "import * as pulumi from \"@pulumi/pulumi\";\nimport * as acme from \"@pulumi/acme\";\n\
                  const web = new acme.Server(\"web\", {});\nconst found = await acme.getServer({});\n";
    Upgrade::of_acme("index.ts", header)
}

#[test]
fn a_list_becomes_its_element() {
    upgrade().migrates(&[
        "new acme.Server('a', { «subjects: [{ commonName }]¦subject: { commonName }» });",
        "new acme.Server('a', { label«, subjects: []¦» });",
        "new acme.Server('a', { limits: on ? «[{ cpu: 1 }] : []¦{ cpu: 1 } : undefined» });",
        "new acme.Server('a', { limits: name.apply(cpu => «[{ cpu }]¦({ cpu })») });",
        "const subjects = [{ commonName }]; new acme.Server('a', { «subjects¦subject: subjects[0]» });",
        "const all = []; if (on) all.push({ cpu: 1 }); new acme.Server('a', { limits: all«¦[0]» });",
        "for (const x of xs) { const all = []; if (x) all.push({ cpu: 1 }); new acme.Server('a', { limits: all«¦[0]» }); }",
        "function f() { let all; if (on) all = []; else all = []; all.push({ cpu: 1 }); new acme.Server('a', { limits: all«¦?.[0]» }); }",
        "new acme.Server('a', { limits: [1].map(cpu => ({ cpu }))«¦[0]» });",
        "function f(limits?: { cpu: number }[]) { new acme.Server('a', { «limits¦limits: limits?.[0]» }); } f([{ cpu: 1 }]);",
        "const a = { «subjects: [one]¦subject: one» }; new acme.Server('a', a); new acme.Server('b', { ...a, «subjects: []¦subject: undefined» });",
 "new acme.Server('a', { «subjects: [one]¦subject: one», ...(on && { «subjects: []¦subject: undefined» }) });",
 "new acme.Provider('p', { «retries: [{ cpu: 1 }]¦retry: { cpu: 1 }» });",
        "acme.getServerOutput({ «subjects: [{ commonName }]¦subject: { commonName }» });",
        "acme.Server.get('a', 'id', { «subjects: [{ commonName }]¦subject: { commonName }» });",
    ]);
}

#[test]
fn no_element_is_ever_dropped() {
    upgrade().leaves(&[
        ("new acme.Server('a', { subjects: [one, two] });", "has 2 elements"),
        ("const all = [one]; all.push(two); new acme.Server('a', { subjects: all });", "may have 2"),
        ("const all = []; for (const x of xs) all.push(x); new acme.Server('a', { subjects: all });", "at most one"),
        ("const all = []; const add = x => all.push(x); new acme.Server('a', { subjects: all });", "at most one"),
        ("const all = [one]; fill(all); new acme.Server('a', { subjects: all });", "at most one"),
        ("const all = [one]; all.splice(0, 0, two); new acme.Server('a', { subjects: all });", "at most one"),
        ("const all = [one]; all[1] = two; new acme.Server('a', { subjects: all });", "may have 2"),
        ("new acme.Server('a', { subjects: [...more] });", "at most one"),
        ("export function f(subjects) { new acme.Server('a', { subjects }); }", "at most one"),
        ("const f = subjects => new acme.Server('a', { subjects }); f([one]); f([one, two]);", "elements"),
        ("const a: acme.ServerArgs = {}; a.subjects.push(one);", "is added to"),
        ("const by = {}; for (const x of xs) (by[x.k] ??= []).push(x); new acme.Server('a', { subjects: by.k });", "at most one"),
        (
            "const by = {}; for (const x of xs) { const l = by[x.k] ?? []; l.push(x); by[x.k] = l; } new acme.Server('a', { subjects: by.k });",
            "at most one",
        ),
        ("let all; function add(x) { if (!all) all = []; all.push(x); } new acme.Server('a', { subjects: all });", "at most one"),
    ]);
}

#[test]
fn an_absent_value_never_becomes_a_list_of_nothing() {
    upgrade().migrates(&[
        "new acme.Server('a', { routes: «{ path }¦[{ path }]» });",
        "new acme.Server('a', { routes: undefined });",
 "const r = on ? { path } : undefined; if (r) new acme.Server('a', { routes: «r¦[r]» });",
        "new acme.Server('a', { routes: on && «{ path }¦[{ path }]» });",
        "const routes = on ? { path } : undefined; new acme.Server('a', { «routes¦routes: routes ? [routes] : undefined» });",
        "const r = on ? { path } : undefined; new acme.Server('a', { routes: r ? «r¦[r]» : undefined });",
        "const r = on ? { path } : undefined; new acme.Server('a', { routes: «r ?? { path }¦[r ?? { path }]» });",
    ]);
    upgrade().leaves(&[("new acme.Server('a', { routes: load() });", "review object-to-list")]);
}

#[test]
fn a_record_with_other_users_is_left_as_it_is() {
    upgrade().migrates(&[
        "export const a = { subjects: [{ commonName }] }; new acme.Server('a', «a¦{ ...a, subject: a.subjects[0] }»);",
        "const a = { routes: { path } }; JSON.stringify(a); new acme.Server('a', { ...a«¦, routes: [a.routes]» });",
        "const a = { subjects: [{ commonName }] }; new acme.Gateway('g', a);
         new acme.Server('a', «a¦{ ...a, subject: a.subjects[0] }»);",
        "const a = { routes: «{ path }¦[{ path }]» }; const f = () => a; new acme.Server('a', f()); a.routes«¦[0]».path;",
    ]);
    upgrade().leaves(&[(
        "export const a = { routes: { path } }; const f = () => a; new acme.Server('a', f());",
        "used whole",
    )]);
}

#[test]
fn values_are_followed_between_files() {
    upgrade().migrates(&[
        "import base, { more } from './lib'; new acme.Server('a', { ...base, ...more() });\n\
         --- lib/index.ts\nexport * from './more.js'; export default { «subjects: [one]¦subject: one» };\n\
         --- lib/more.ts\nexport const more = () => ({ routes: «{ path }¦[{ path }]» });",
        "const make = require('./make'); make({ «subjects: [one]¦subject: one» });\n\
         --- make.js\nconst { Server: S } = require('@pulumi/acme'); module.exports = args => new S('a', args);",
        "import { Server } from '@pulumi/acme/server'; new Server('a', { «subjects: [one]¦subject: one» });",
        "class Web extends acme.Server {} new Web('a', { «subjects: [one]¦subject: one» }).«backup¦backups[0]».«plan¦plans[0]».cpu;",
    ]);
}

#[test]
fn a_read_gets_its_old_shape_back() {
    with_server().migrates(&[
        "export const a = web.«backup.plan¦backups[0].plans[0]».cpu;",
        "export const a = web.routes«¦[0]»;",
        "export const a = web.limits«[0]¦».cpu;",
        "export const a = web.limits«[0];¦; // schemaview: migrated»",
        "export const a = web.limits«¦.apply(v => [v])»;",
        "export const a = «found.subjects¦found.subject ? [found.subject] : []»;",
        "export const a = found.«subjects[0]¦subject!».commonName;",
        "export const a = web.«subjects.apply(s => s[0].commonName)¦subject.apply(s => s!.commonName)»;",
        "const { «backup¦backups: backup», routes } = web; use(backup«.plan¦[0].plans[0]».cpu, { «routes¦routes: routes[0]» });",
        "const { routes: «{ path }¦[{ path }]» } = found;",
        "if (found.routes«¦[0]») {}",
        "if (found.«subjects¦subject») use(found.«subjects[0]¦subject».commonName);",
        "new acme.Server('b', { routes: web.routes, «subjects: web.subjects¦subject: web.subject» });",
        "const r = web.routes«¦[0]»; new acme.Server('b', { routes: «r¦[r]» });",
        "Promise.all([acme.getServer({})]).then(([s]) => s.routes«¦[0]».path);",
        "export function f(s: acme.Server, r: acme.types.output.«ServerRoutes¦ServerRoute») { return s.routes«¦[0]».path; }",
        "export function f(args: { all: Record<string, acme.Server> }) { return args.all[key].routes«¦[0]».path; }",
        "use(found.window«¦!».cpu);",
        "Array.from(new Map([['a', web]]), ([key, it]) => it.routes«¦[0]».path);",
 "export const a = acme.getServerOutput({}).window«.cpu¦!.apply(v => v?.cpu)»;",
"[web].reduce((sum, it) => sum + it.routes«¦[0]».path, '');",
        "use(found.window?.cpu, web.routes[0].path, web.routes.apply(all => all.map(r => r.path)));",
    ]);
}

#[test]
fn integers_and_strings_are_converted() {
    with_server().migrates(&[
        "new acme.Server('a', { port: «80¦\"80\"» });",
        "switch («found.port¦Number(found.port)») { case 80: }",
        "switch (port) { case «found.port¦Number(found.port)»: }",
        "[found].map(it => «it.port¦Number(it.port)»).includes(80);",
        "new Map([[«found.port¦Number(found.port)», 1]]); new Map().set(«found.port¦Number(found.port)», 1);",
        "typeof «found.port¦Number(found.port)», Math.max(1, «found.port¦Number(found.port)»);",
        "new acme.Server('a', { port: «010¦String(010)» });",
        "const port = 80; new acme.Server('a', { «port¦port: String(port)» });",
        "export const a = «found.port¦Number(found.port)» + 1, b = web.port«¦.apply(Number)»;",
        "export const a = `:${found.port}`; new acme.Server('a', { port: web.port });",
        "new acme.Server('a', { networkId: web.port«¦.apply(Number)» });",
        "new acme.Server('a', { networkId: web.id«¦.apply(Number)», peerIds: [1, web.id«¦.apply(Number)»], label: web.id });",
        "new acme.Server('a', { peerIds: [web].map(it => it.id«¦.apply(Number)») });",
    ]);
}

#[test]
fn an_id_is_converted_without_an_upgrade() {
    Upgrade { old: None, ..with_server() }.migrates(&[
        "new acme.Server('a', { networkId: web.id«¦.apply(Number)», port: 80, subjects: [one, two] });",
        "import * as other from '@pulumi/other'; new acme.Server('a', { networkId: new other.Net('n').id«¦.apply(Number)» });",
    ]);
}

#[test]
fn paths_in_options_follow() {
    upgrade().migrates(&[
        "new acme.Server('a', {}, { ignoreChanges: ['«subjects[0]¦subject».commonName', 'routes«¦[0]».path', 'routes', 'label'] });",
        "const opts = { replaceOnChanges: ['limits«[*]¦».cpu'] }; new acme.Server('a', {}, pulumi.mergeOptions(opts, {}));",
        "export function f(opts) { new acme.Server('a', {}, { ...opts, protect: true }); }",
    ]);
    upgrade().leaves(&[
        ("new acme.Server('a', {}, { ignoreChanges: ['subjects[1]'] });", "Only one item"),
        ("new acme.Server('a', {}, { ignoreChanges: load() });", "does not show the paths"),
        (
            "const o = { ignoreChanges: ['subjects'] }; new acme.Server('a', {}, o); new acme.Gateway('g', {}, o);",
            "did not change alike",
        ),
        (
            "new acme.Server('a', {}, { transforms: [({ props }) => ({ props: { ...props, subjects: [one] } })] });",
            "callback",
        ),
        ("register(args => args.type === 'acme:index/server:Server' && args.props.subjects);", "callback"),
    ]);
}

#[test]
fn what_cannot_be_followed_or_rewritten_is_reported() {
    with_server().leaves(&[
        ("new acme.Server('a', load());", "unfollowed-value"),
        ("new acme.Server('a', { ...load(), label });", "unfollowed-value"),
        ("new acme.Server('a', { [key]: 1 });", "is computed"),
        (
            "function* all() { yield { subjects: [one] }; } for (const a of all()) new acme.Server('a', a);",
            "unfollowed-value",
        ),
        ("inspect({ servers: [web] });", "not read"),
        ("each(() => web);", "not read"),
        ("load().map([web], it => it.backup);", "not read"),
        ("make(acme.Server, { subjects: [one] });", "not read"),
        ("new acme[kind]('a', {});", "is computed"),
        ("web[key];", "keys that the source does not show"),
        ("Object.keys(found);", "keys that the source does not show"),
        ("export const all = web;", "exported whole"),
        ("export const all = web;\n--- a.test.ts\nimport * as all from './index';", "exported whole"),
        ("JSON.stringify(found.«backup¦backups[0]»);", "serialised whole"),
        ("new acme.Server('a', { extra: found });", "not read"),
        ("(on ? web : load()).backup;", "did not change alike"),
        ("web.subjects[1];", "only one value"),
        ("const get = (it, key) => it[key]; get(found, 'routes');", "not written here"),
        ("type R = typeof web.routes;", "A type is taken"),
        ("found.port++;", "where it stands"),
        ("found.port += 1;", "where it stands"),
        ("found.subjects ? 1 : 0;", "always true"),
        ("new acme.Server('a', { legacy: 'x' });", "manual removed"),
        ("web.legacy;", "manual removed"),
        ("new acme.Relic('a');", "manual removed"),
        ("new acme.Server('a', { size: 'large' });", "manual type-changed"),
        ("new acme.storage.Disk('a', { label });", "manual now-required"),
        ("type S = acme.ServerArgs['subjects'];", "taken from the property"),
    ]);
}

#[test]
fn look_alikes_are_left_alone() {
    with_server().migrates(&[
        "const a = { subjects: [one] }; new acme.Gateway('g', a); a.subjects[0]; load().backup.plan;",
        "function f(acme) { return new acme.Server('a', { subjects: [one] }); } f({ Server: class {} });",
        "import * as other from 'acme'; new other.Server('a', { subjects: [one] });",
        "new acme.Server('a', { size: true }); new acme.storage.Disk('a', { label, zone });",
        "import * as other from '@pulumi/other'; new other.Net('n', {}, { parent: web, dependsOn: [web] }); console.log(web);",
        "// schemaview: ignore\ninspect(web);",
    ]);
}

#[test]
fn comments_indentation_and_line_endings_stay() {
    upgrade().migrates(&[
        "new acme.Server('a', {\r\n\t«subjects: [\r\n\t\t// Why.\r\n\t\t{\r\n\t\t\tcommonName,\r\n\t\t},\r\n\t]¦\
         // Why.\r\n\tsubject: {\r\n\t\tcommonName,\r\n\t}»,\r\n});",
        "--- a.js\nconst { getServer } = require('@pulumi/acme')\nconst s = await getServer()\n«s.limits¦;[s.limits]».forEach(l => l.cpu)",
    ]);
}

#[test]
fn programs_that_go_in_circles_end() {
    with_server().migrates(&[
        "let a = {}; a = { ...a, self: a }; let l = []; l = [...l, l]; new acme.Server('a', a); use(a, l);",
        "let m = lib; while (m) { m = m.a; m = on ? m.b : m.c; }",
        "class A extends B {} class B extends A {} new A().x; type T = T[]; let t: T = [];",
        "let p = {}; while (on) p = Object.fromEntries(Object.entries(p)); p.x; use(p, Object.values(p));",
        "import { a } from './a'; a;\n--- a.ts\nexport * from './b';\n--- b.ts\nexport * from './a';",
    ]);
}
