using Shop.Model;

return await Deployment.RunAsync(() =>
{
    Service[] services = [new("api", new Route { Path = "/api", Weight = 3 }), new("queue")];
    var shop = new App("shop", new() { Spec = new AppSpecArgs { Name = "shop", Services = services.Select(one => one.ToArgs()).ToList() } });

    var (name, route) = ("ui", shop.Url.Apply(url => new AppSpecServiceRoutesArgs { Path = $"{url}/admin" }));
    _ = new App("admin", new() { Spec = new AppSpecArgs { Name = "admin", Services = new AppSpecServiceArgs { Name = name, Routes = route } } });

    return new Dictionary<string, object?>
    {
        ["paths"] = shop.Spec.Apply(spec => (from one in spec.Services where one.Routes != null select one.Routes!.Path).ToList()),
        ["hidden"] = shop.Spec.Apply(spec => spec.Services.Where(one => one.Routes is null).Select(one => one.Name).ToArray()),
        ["weight"] = shop.Spec.Apply(spec => spec.Services.Sum(one => one.Routes?.Weight ?? 0)),
    };
});
