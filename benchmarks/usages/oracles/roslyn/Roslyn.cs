// What Roslyn says of a project's names. It speaks the protocol that truth.py describes.
// All the files are compiled as one, with every symbol that a project file defines.
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

string Read(string path) => File.ReadAllText(Path.Combine(args[0], path));
var defined = args.Where(path => path.EndsWith(".csproj"))
    .SelectMany(path => Regex.Matches(Read(path), @"(?<=<DefineConstants>.*;)\w+")).Select(match => match.Value);
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: defined);
var trees = args.Where(path => path.EndsWith(".cs")).Select(path => CSharpSyntaxTree.ParseText(Read(path), options, path)).ToList();
var implied = "System System.IO System.Linq System.Collections.Generic System.Threading System.Threading.Tasks".Split();
var usings = CSharpSyntaxTree.ParseText(string.Concat(implied.Select(name => $"global using {name};")), options);
var libraries = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "System*.dll")
    .Where(path => !path.Contains("Native")).Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("All", [.. trees, usings], libraries);

var comparer = SymbolEqualityComparer.Default;
Dictionary<ISymbol, List<object[]>> declared = new(comparer), used = new(comparer), quoted = new(comparer);
foreach (var tree in trees) {
  var model = compilation.GetSemanticModel(tree);
  foreach (var token in tree.GetRoot().DescendantTokens(descendIntoTrivia: true)) {
    if (!token.IsKind(SyntaxKind.IdentifierToken) || token.Text == "var") continue;
    if (token.Parent is SimpleNameSyntax name)
      Note(name.IsPartOfStructuredTrivia() ? quoted : used, Meant(model.GetSymbolInfo(name)), token);
    else if (model.GetDeclaredSymbol(token.Parent) is INamedTypeSymbol or IMethodSymbol or IPropertySymbol or IFieldSymbol)
      Note(declared, model.GetDeclaredSymbol(token.Parent), token);
  }
}
var symbols = declared.Keys.ToList();
Print(new {
  files = trees.Select(tree => tree.FilePath),
  definitions = symbols.Select(symbol => declared[symbol][0].Append(symbol.Name).Append(KindOf(symbol))),
});
while (Console.ReadLine() is { } line) {
  var symbol = symbols[int.Parse(line)];
  var family = symbols.Where(other => other.Name.EndsWith(symbol.Name) && (Overrides(symbol, other) || Overrides(other, symbol))).ToList();
  Print(new {
    references = used.GetValueOrDefault(symbol, []),
    quoted = quoted.GetValueOrDefault(symbol, []),
    declarations = family.Append(symbol).SelectMany(member => declared[member]),
    family = family.SelectMany(member => used.GetValueOrDefault(member, [])),
  });
}

// An argument whose type is in a missing package leaves a call with only a candidate.
ISymbol Meant(SymbolInfo info) => info.Symbol ?? (info.CandidateSymbols is [var only] ? only : null);

void Print(object answer) => Console.WriteLine(JsonSerializer.Serialize(answer));

// A constructor counts as its class.
void Note(Dictionary<ISymbol, List<object[]>> places, ISymbol symbol, SyntaxToken token) {
  if (symbol is IMethodSymbol method)
    symbol = method.MethodKind == MethodKind.Constructor ? method.ContainingType : method.ReducedFrom ?? method;
  if (symbol is null) return;
  places.TryAdd(symbol.OriginalDefinition, []);
  places[symbol.OriginalDefinition].Add([token.SyntaxTree.FilePath, token.GetLocation().GetLineSpan().StartLinePosition.Line + 1]);
}

string KindOf(ISymbol symbol) => symbol switch {
  _ when !symbol.CanBeReferencedByName => "local",
  INamedTypeSymbol => "type",
  IMethodSymbol => "method",
  IFieldSymbol { IsConst: true } => "constant",
  _ => "field",
};

bool Overrides(ISymbol lower, ISymbol upper) {
  var above = (lower as IMethodSymbol)?.OverriddenMethod ?? (ISymbol)(lower as IPropertySymbol)?.OverriddenProperty;
  if (above is not null) return comparer.Equals(above.OriginalDefinition, upper) || Overrides(above, upper);
  return lower.ContainingType is { } owner && owner.AllInterfaces.SelectMany(type => type.GetMembers())
      .Any(member => comparer.Equals(member.OriginalDefinition, upper)
          && comparer.Equals(owner.FindImplementationForInterfaceMember(member), lower));
}
