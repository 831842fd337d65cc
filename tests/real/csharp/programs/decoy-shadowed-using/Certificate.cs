using System.Collections.Generic;

namespace School;

class Certificate
{
    public List<string> Subjects { get; } = [];
}
