namespace Shop.Model;

/// <summary>A service without a route is not reachable from outside.</summary>
public record Service(string Name, Route? Route = null);

public static class ServiceExtensions
{
    public static AppSpecServiceArgs ToArgs(this Service service) => new() { Name = service.Name, Routes = service.Route };
}
