package dev.stoker.cli;

import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.UsageException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code stoker} command. */
@Command(
    name = "stoker",
    description = "Makes Spark test suites fast and keeps them from running out of memory.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.VersionProvider.class)
public final class Main {
  static final int USAGE_ERROR_STATUS = 2;

  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          PytestPluginSupportCommand.class,
          TriageCommand.class,
          ScanCommand.class,
          DoctorCommand.class,
          CompareCommand.class,
          PrepareCommand.class,
          AgentCommand.class,
          StopCommand.class);

  private Main() {}

  public static void main(String[] args) {
    System.exit(createCommandLineParser(args).execute(args));
  }

  static CommandLine createCommandLineParser(String... args) {
    CommandLine main = new CommandLine(new Main());
    selectSubcommands(args).forEach(main::addSubcommand);
    return main.setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (error, arguments) -> {
              CommandLine command = error.getCommandLine();
              String help = command.getCommandSpec().qualifiedName() + " --help";
              return printUsageError(command, error.getMessage() + ". See " + help + ".");
            })
        .setExecutionExceptionHandler(
            (exception, command, parsed) -> {
              if (exception instanceof UsageException) {
                return printUsageError(command, String.valueOf(exception.getMessage()));
              }
              throw exception;
            });
  }

  /**
   * Only the invoked one if possible: picocli's reflection is a measurable part of a warm rerun.
   */
  private static List<Class<?>> selectSubcommands(String... args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    List<Class<?>> subcommands = new ArrayList<>(COMMANDS);
    subcommands.add(CommandLine.HelpCommand.class);
    return subcommands;
  }

  private static int printUsageError(CommandLine command, String message) {
    command.getErr().println("stoker: " + message);
    return USAGE_ERROR_STATUS;
  }

  static final class VersionProvider implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"stoker " + ClasspathResourceReader.getVersion()};
    }
  }
}
