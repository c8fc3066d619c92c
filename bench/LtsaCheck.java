import java.nio.file.Files;
import java.nio.file.Path;
import lts.*;
import lts.ltl.AssertDefinition;

/** Runs one check of LTSA without its window: LtsaCheck FILE TARGET progress | fair NAME | unfair NAME. */
public class LtsaCheck {
  record Input(String text, int[] at) implements LTSInput {
    private char at(int position) { return position >= 0 && position < text.length() ? text.charAt(position) : 0; }
    public char nextChar() { return at(++at[0]); }
    public char backChar() { return at(--at[0]); }
    public int getMarker() { return at[0]; }
  }

  record Output(StringBuilder text) implements LTSOutput {
    public void out(String more) { text.append(more); }
    public void outln(String more) { text.append(more).append('\n'); }
    public void clearOutput() {}
  }

  /** Prints the verdict and the seconds, which leave out the start of the JVM. */
  public static void main(String[] arguments) throws Exception {
    long start = System.nanoTime();
    Output output = new Output(new StringBuilder());
    SymbolTable.init();
    Diagnostics.init(output);
    Input input = new Input(Files.readString(Path.of(arguments[0])), new int[] {-1});
    CompositeState target = new LTSCompiler(input, output, ".").compile(arguments[1]);
    if (arguments[2].equals("progress")) {
      target.checkProgress(output);
    } else {
      ProgressCheck.strongFairFlag = arguments[2].equals("fair");
      target.checkLTL(output, AssertDefinition.compile(output, arguments[3]));
    }
    String said = output.text().toString();
    boolean holds = said.contains("No progress violations") || said.contains("No LTL Property violations");
    System.out.println((holds ? "holds " : "violated ") + (System.nanoTime() - start) / 1e9);
  }
}
