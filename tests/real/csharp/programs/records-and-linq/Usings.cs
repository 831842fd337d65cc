global using System.Collections.Generic;
global using System.Linq;
global using Pulumi;
global using Pulumi.ACME;
global using Pulumi.ACME.Inputs;
global using Route = Pulumi.ACME.Inputs.AppSpecServiceRoutesArgs;
