import * as pulumi from "@pulumi/pulumi";
import * as linode from "@pulumi/linode";

abstract class Machine {
    protected readonly server = new linode.Instance(`machine-${Machine.count++}`, { region: "eu-west" });
    private static count = 0;

    get size() {
        return this.server.specs[0];
    }
}

class Database extends Machine {
    static create(): Database {
        return new Database();
    }

    window(): pulumi.Output<string> {
        return this.server.backups[0].schedules[0].window;
    }
}

class Report {
    constructor(private readonly subject: linode.Instance) {}

    line = () => pulumi.interpolate`${this.subject.specs[0].disk} MB`;
}

class Bastion extends linode.Instance {
    constructor(name: string) {
        super(name, { region: "eu-west" });
    }
}

const db = Database.create();
export const memory = db.size.memory;
export const backupWindow = db.window();
export const line = new Report(new Bastion("bastion")).line();
export const cores = new Bastion("spare").specs[0].vcpus;
