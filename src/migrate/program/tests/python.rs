use super::Upgrade;

fn upgrade() -> Upgrade {
    let header = "import pulumi\nimport pulumi_acme as acme\nweb = acme.Server(\"web\")\nfound = acme.get_server()\n";
    Upgrade::of_acme("__main__.py", header)
}

#[test]
fn inputs_take_their_new_shape() {
    upgrade().migrates(&[
        "acme.Server('a', «subjects=[one]¦subject=one», routes=«dict(path=p)¦[dict(path=p)]», port=«80¦\"80\"»)",
        "acme.Server('a', acme.ServerArgs(«subjects=[one]¦subject=one»), pulumi.ResourceOptions(protect=True))",
        "acme.Server('a', args=acme.ServerArgs(label=x«, subjects=[]¦»))",
        "all = [{}] if on else []\nacme.Server('a', limits=«all¦all[0] if all else None»)",
        "def f(routes=None):\n    acme.Server('a', routes=«routes¦[routes] if routes is not None else None»)\nf({'path': p})",
        "def f(name, label, **rest):\n    acme.Server(name, **rest)\nf('a', label=x, «subjects=[one]¦subject=one»)",
        "a = {}\na['«subjects'] = [one]¦subject'] = one»\na.update(routes=«{}¦[{}]»)\nacme.Server('a', **a)",
        "a = {'«subjects': [one]¦subject': one»}\nacme.Server('a', **(a | {'label': x}))",
        "a = {'«subjects': [one]¦subject': one»}\nacme.Server('a', **{**a, '«subjects': [two]¦subject': two»})",
 "from pulumi_acme import *\nServer('a', routes=«ServerRoutesArgs(path=p)¦[ServerRouteArgs(path=p)]»)",
        "def f(r: 'Optional[acme.«ServerRoutesArgsDict¦ServerRouteArgsDict»]'): pass",
        "acme.Server('a', opts=pulumi.ResourceOptions(ignore_changes=['«subjects[0]¦subject».commonName']))",
        "acme.Server('a', peer_ids=[it.id«¦.apply(int)» for it in [web]])",
        "ids = [web.id]\nacme.Server('a', peer_ids=«ids¦[item.apply(int) for item in ids]»)",
    ]);
}

#[test]
fn a_dict_that_is_also_read_changes_with_its_reads() {
    upgrade().migrates(&[
        "a = {'«subjects': [one]¦subject': one»}\nacme.Server('a', **a)\nprint(a['«subjects'][0]¦subject']»)",
    ]);
    upgrade().leaves(&[
        ("a = {'subjects': [one]}\nacme.Server('a', **a)\npulumi.export('a', a)", "used whole"),
        ("a = {'subjects': []}\na['subjects'].append(one)\nacme.Server('a', **a)", "added to"),
        ("acme.Server('a', subjects=[one] * 2)", "at most one"),
        ("a = [one]\na *= n\nacme.Server('a', subjects=a)", "at most one"),
        ("def f(x, all=[]):\n    all.append(x)\n    acme.Server('a', subjects=all)\nf(one)\nf(two)", "at most one"),
        (
            "by = {}\nfor x in xs:\n    by.setdefault(x, []).append(x)\nacme.Server('a', subjects=by['k'])",
            "at most one",
        ),
        ("for x in xs:\n    if x:\n        a = []\n    a.append(x)\nacme.Server('a', subjects=a)", "at most one"),
        ("a = [one]\nb = a\nb += [two]\nacme.Server('a', subjects=a)", "may have 2"),
    ]);
}

#[test]
fn reads_get_their_old_shape_back() {
    upgrade().migrates(&[
        "print(web.«backup['plan']¦backups[0]['plans'][0]».cpu, found.«backup.get('plan')¦backups[0].get('plans')[0]»)",
        "print(getattr(found, '«backup')¦backups')[0]»)",
        "for s in «found.subjects¦([found.subject] if found.subject is not None else [])»: print(s.common_name)",
        "«¦assert found.subject is not None\n»print(found.«subjects[0]¦subject».common_name)",
        "f = lambda: «found.subjects[0].common_name¦found.subject.common_name if found.subject else None»",
        "if found.«subjects¦subject»: pass",
        "if «found.routes is None¦not found.routes»: pass",
        "use(min([web], key=lambda it: it.routes«¦[0]».path).routes«¦[0]».path)",
        "use(max([], default=web).routes«¦[0]».path)",
        "sorted([found], key=lambda it: «it.port¦int(it.port)»)",
        "pulumi.Output.all(r=web.routes«¦[0]»).apply(lambda a: a['r'].path)",
        "def show(label, routes): print(routes.path)\npulumi.Output.all(web.label, web.routes«¦[0]»).apply(lambda a: show(*a))",
 "def f(args: acme.ServerArgs): print(args.routes«¦[0]».path)",
 "pulumi.export('port', «found.port¦int(found.port)»)",
        "«¦assert found.window is not None\n»print(found.window.cpu + 1, web.window.cpu)",
        "x = web\nprint(x.routes«¦[0]».path)\nx = load()\nprint(x.routes.path)",
        "from lib import parts\nparts.show(web)\n--- lib/parts.py\ndef show(s):\n    print(s.routes«¦[0]».path)",
    ]);
}

#[test]
fn what_cannot_be_followed_is_reported() {
    upgrade().leaves(&[
        ("acme.Server('a', **load())", "unfollowed-value"),
        ("acme.Server('a', **{k: v for k, v in load()})", "is computed"),
        ("acme.Server(*load())", "unfollowed-value"),
        ("import functools\nfunctools.partial(acme.Server, subjects=[one])", "not read"),
        ("vars(found)", "not read"),
        ("acme.Server('a', None, 'label', [one])", "by position"),
        ("print(found.get('routes', {}).get('path'))", "has a default"),
        ("class Pair(NamedTuple):\n    a: acme.Server\n(a,) = Pair(web)", "not read"),
        ("a = {'subjects': [one]}\na.pop('subjects')\nacme.Server('a', **a)", "manual list-to-object"),
        ("print(f'{found.«backup¦backups[0]»}')", "serialised whole"),
        ("pulumi.export('b', web.«backup¦backups[0]»)", "exported whole"),
        ("x = web\nfor _ in range(2):\n    print(x.backup)\n    x = load()", "did not change alike"),
    ]);
}

#[test]
fn look_alikes_are_left_alone() {
    upgrade().migrates(&[
        "import acme as client\nclient.Server('a', subjects=[one])",
        "class Own:\n    def __init__(self, backup): self.backup = backup\nprint(Own(1).backup)",
        "acme.storage.Disk('a', label=web.label, zone=z, opts=pulumi.ResourceOptions(parent=web, depends_on=[web]))",
    ]);
}

#[test]
fn a_string_that_became_an_integer_is_a_string_wherever_that_matters() {
    let Upgrade { old, new, options, main } = upgrade();
    Upgrade { old: Some(new), new: old.unwrap(), options, main }.migrates(&[
        "len(«found.port¦str(found.port)»)",
        "print(«found.port¦str(found.port)»[:2], «found.port¦str(found.port)»[0])",
        "for digit in «found.port¦str(found.port)»: pass",
        "print(', '.join(«it.port¦str(it.port)» for it in [found]))",
        "sorted([«found.port¦str(found.port)»])",
        "by = {«it.port¦str(it.port)»: 1 for it in [found]}",
        "by = {}\nby[«found.port¦str(found.port)»] = 1",
        "by = dict(zip([«found.port¦str(found.port)»], names))",
        "isinstance(«found.port¦str(found.port)», str)",
        "print(found.port, f'{found.port}', int(found.port))",
    ]);
}
