using System.Threading.Tasks;
using Pulumi;

namespace Infra
{
    class Program
    {
        static Task<int> Main() => Deployment.RunAsync<ShopStack>();
    }
}
