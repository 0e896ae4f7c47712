import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.*;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/** What javac says of a project's names. It speaks the protocol that truth.py describes. */
public class Javac extends TreePathScanner<Void, Void> {
  static Trees trees;
  static Elements elements;
  /** Each place is kept as the inside of a JSON array. */
  static final Map<Element, List<String>> declared = new LinkedHashMap<>(), used = new HashMap<>();

  final CompilationUnitTree unit;
  final String path, text;

  Javac(CompilationUnitTree unit, Path root) throws IOException {
    this.unit = unit;
    path = "\"" + root.relativize(Path.of(unit.getSourceFile().toUri())) + "\"";
    text = unit.getSourceFile().getCharContent(true).toString();
  }

  int end(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  void note(Map<Element, List<String>> places, Element element, int offset) {
    var place = path + "," + unit.getLineMap().getLineNumber(offset);
    if (element != null) places.computeIfAbsent(element, key -> new ArrayList<>()).add(place);
  }

  /** A constructor counts as its class. */
  Element element() {
    var element = trees.getElement(getCurrentPath());
    var constructs = element != null && element.getKind() == ElementKind.CONSTRUCTOR;
    return constructs ? element.getEnclosingElement() : element;
  }

  /** The public API has no position for a name, so it is sought after the modifiers. */
  void declare(Tree tree, ModifiersTree modifiers) {
    var element = element();
    if (element == null || end(tree) < 0 || element.getSimpleName().isEmpty()) return;
    int start = Math.max(end(modifiers), (int) trees.getSourcePositions().getStartPosition(unit, tree));
    var name = Pattern.compile("\\b" + Pattern.quote(element.getSimpleName().toString()) + "\\b").matcher(text);
    if (name.find(start) && name.start() < end(tree)) note(declared, element, name.start());
  }

  /** The compiler adds names of its own to the tree. Only those in the text count. */
  void use(Tree tree, Name name, Element element) {
    int start = end(tree) - name.length();
    var isWritten = text.startsWith(name.toString(), start);
    if (isWritten && element != null && element.getSimpleName().equals(name)) note(used, element, start);
  }

  @Override public Void visitClass(ClassTree tree, Void none) {
    declare(tree, tree.getModifiers());
    return super.visitClass(tree, none);
  }

  @Override public Void visitMethod(MethodTree tree, Void none) {
    declare(tree, tree.getModifiers());
    return super.visitMethod(tree, none);
  }

  @Override public Void visitVariable(VariableTree tree, Void none) {
    if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) declare(tree, tree.getModifiers());
    return super.visitVariable(tree, none);
  }

  @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
    use(tree, tree.getName(), element());
    return null;
  }

  @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
    use(tree, tree.getIdentifier(), element());
    // A static import has no element of its own: it names every static member of that name.
    if (getCurrentPath().getParentPath().getLeaf() instanceof ImportTree statement && statement.isStatic()
        && trees.getElement(new TreePath(getCurrentPath(), tree.getExpression())) instanceof TypeElement owner)
      for (var member : elements.getAllMembers(owner))
        if (member.getModifiers().contains(Modifier.STATIC)) use(tree, tree.getIdentifier(), member);
    return super.visitMemberSelect(tree, none);
  }

  @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
    use(tree, tree.getName(), element());
    return super.visitMemberReference(tree, none);
  }

  static String kindOf(Element element) {
    if (element instanceof TypeElement) return "type";
    if (element instanceof ExecutableElement) return "method";
    return element.getModifiers().containsAll(Set.of(Modifier.STATIC, Modifier.FINAL)) ? "constant" : "field";
  }

  static boolean overrides(Element one, Element other) {
    return one instanceof ExecutableElement lower && other instanceof ExecutableElement upper
        && elements.overrides(lower, upper, (TypeElement) lower.getEnclosingElement());
  }

  static Stream<String> ofFamily(Map<Element, List<String>> places, Element method) {
    return places.keySet().stream()
        .filter(other -> overrides(method, other) || overrides(other, method))
        .flatMap(other -> places.get(other).stream());
  }

  static List<String> json(Stream<String> rows) {
    return rows.map(row -> "[" + row + "]").toList();
  }

  public static void main(String[] arguments) throws IOException {
    var root = Path.of(arguments[0]);
    var paths = Stream.of(arguments).skip(1).filter(name -> !name.endsWith("module-info.java")).map(root::resolve);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    // The last option keeps it going when a dependency is missing.
    var options = List.of("-proc:none", "-XDshould-stop.at=FLOW");
    var task = (JavacTask) compiler.getTask(
        null, manager, problem -> {}, options, null, manager.getJavaFileObjectsFromPaths(paths.toList()));
    trees = Trees.instance(task);
    elements = task.getElements();
    var units = task.parse();
    task.analyze();

    var covered = new ArrayList<String>();
    for (var unit : units) {
      var scanner = new Javac(unit, root);
      scanner.scan(unit, null);
      covered.add(scanner.path);
    }
    var defined = List.copyOf(declared.keySet());
    System.out.printf("{\"files\": %s, \"definitions\": %s}%n", covered, json(defined.stream().map(element ->
        "%s,\"%s\",\"%s\"".formatted(declared.get(element).get(0), element.getSimpleName(), kindOf(element)))));
    for (var input = new Scanner(System.in); input.hasNextInt(); ) {
      var element = defined.get(input.nextInt());
      System.out.printf("{\"references\": %s, \"declarations\": %s, \"family\": %s}%n",
          json(used.getOrDefault(element, List.of()).stream()),
          json(Stream.concat(declared.get(element).stream(), ofFamily(declared, element))),
          json(ofFamily(used, element)));
    }
  }
}
