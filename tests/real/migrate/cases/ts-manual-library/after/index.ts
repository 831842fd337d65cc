import * as util from "util";
import * as linode from "@pulumi/linode";

const web = new linode.Instance("web", { region: "eu-west" });
export const dump = web.backups[0].apply(backups => util.inspect(backups));
