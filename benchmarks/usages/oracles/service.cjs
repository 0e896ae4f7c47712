// What the TypeScript language service says of a project's names. It speaks the protocol that truth.py describes.
//
// All the files form one program, and each package of a monorepo is found by its name, in its sources.
// JavaScript files are not covered: the service misses many of their references, such as those through `require`.
const path = require("node:path");
const readline = require("node:readline");
const ts = require("typescript");

const [root, ...names] = process.argv.slice(2);
process.chdir(root);
const files = names.filter((name) => !name.endsWith(".json")).map((name) => path.resolve(name));

const paths = {};
for (const manifest of names.filter((name) => path.basename(name) === "package.json")) {
  const { name, source = "src/index" } = JSON.parse(ts.sys.readFile(manifest));
  const folder = path.resolve(path.dirname(manifest));
  paths[name] ??= [path.join(folder, source)];
  paths[`${name}/*`] ??= [path.join(folder, "src/*")];
}
const options = {
  paths,
  strict: true,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  // Otherwise the top-level names of unrelated scripts would be one global symbol.
  moduleDetection: ts.ModuleDetectionKind.Force,
};
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getProjectVersion: () => "",
  getScriptFileNames: () => files,
  getScriptVersion: () => "",
  getScriptSnapshot: (file) => (ts.sys.fileExists(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
});
const program = service.getProgram();
const checker = program.getTypeChecker();

function kindOf(node) {
  const holdsFunction = node.initializer && ts.isFunctionLike(node.initializer);
  if (ts.isFunctionDeclaration(node)) return "function";
  if (ts.isVariableDeclaration(node)) return holdsFunction ? "function" : "constant";
  if (ts.isEnumMember(node)) return "constant";
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return "method";
  if (ts.isPropertyDeclaration(node)) return holdsFunction ? "method" : "field";
  if (ts.isPropertySignature(node) || ts.isAccessor(node)) return "field";
  const types = [ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration];
  return types.some((test) => test(node)) ? "type" : undefined;
}

function place(source, offset) {
  return [path.relative(root, source.fileName), source.getLineAndCharacterOfPosition(offset).line + 1];
}

const placeOf = (node) => place(node.getSourceFile(), node.getStart());
const declaredNames = (name) => (checker.getSymbolAtLocation(name)?.declarations ?? []).flatMap((node) => node.name ?? []);

const defined = [];
const definitions = [];
function visit(node) {
  const kind = node.name && ts.isMemberName(node.name) && kindOf(node);
  const isLocal = kind && ts.findAncestor(node.parent, (outer) => ts.isFunctionLike(outer) || ts.isBlock(outer));
  if (kind && !(isLocal && kind === "constant") && declaredNames(node.name)[0] === node.name) {
    defined.push(node.name);
    definitions.push([...placeOf(node.name), node.name.text, isLocal ? "local" : kind]);
  }
  ts.forEachChild(node, visit);
}
const sources = files.flatMap((file) => program.getSourceFile(file) ?? []);
sources.forEach(visit);
console.log(JSON.stringify({ files: sources.map((source) => path.relative(root, source.fileName)), definitions }));

readline.createInterface({ input: process.stdin }).on("line", (number) => {
  const name = defined[number];
  const answer = { references: [], quoted: [], declarations: declaredNames(name).map(placeOf) };
  const own = new Set(declaredNames(name));
  for (const { fileName, textSpan } of service.getReferencesAtPosition(name.getSourceFile().fileName, name.getStart()) ?? []) {
    const source = program.getSourceFile(fileName);
    const token = ts.getTouchingPropertyName(source, textSpan.start);
    // The service counts `this` in a static method as a reference to the class.
    if (own.has(token) || token.kind === ts.SyntaxKind.ThisKeyword) continue;
    const isQuoted = ts.isStringLiteralLike(token) || ts.findAncestor(token, ts.isJSDoc);
    answer[isQuoted ? "quoted" : "references"].push(place(source, textSpan.start));
  }
  console.log(JSON.stringify(answer));
});
