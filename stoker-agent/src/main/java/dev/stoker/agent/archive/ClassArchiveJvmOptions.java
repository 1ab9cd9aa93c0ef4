package dev.stoker.agent.archive;

import dev.stoker.agent.command.ArgumentFile;
import dev.stoker.agent.command.JavaApplication;
import dev.stoker.agent.command.JavaCommand;
import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.core.CacheDirectory;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a test JVM record the classes that it uses, and start from their archive if there is one.
 * The JVM accepts an archive only if its jars come first, and {@link ClassArchiveLifecycle}
 * restores the original order.
 */
public final class ClassArchiveJvmOptions {
  /** Options that select another archive, or with which Stoker's would not match the JVM. */
  private static final String[] CONFLICTING_OPTIONS = {
    "Share",
    "share",
    "Archive",
    "ClassList",
    "AOT",
    "Compressed",
    "Compact",
    "ObjectAlignment",
    "UseZGC",
    "bootclasspath",
    "module-path",
    "patch-module",
    "limit-modules",
    "-p",
    "-Djava.system.class.loader",
    "-Djava.security.manager",
    "-Xverify",
    "-noverify",
    "BytecodeVerification"
  };

  private static final String FIRST_OPTION = "-XX:DumpLoadedClassList=";
  private static final String LAST_OPTION = "-D" + ClassArchiveLifecycle.CLASS_LIST_PROPERTY + "=";

  private final RunDirectory run;
  private final Settings settings;
  private final JavaCommand command;

  public ClassArchiveJvmOptions(RunDirectory run, Settings settings, JavaCommand command) {
    this.run = run;
    this.settings = settings;
    this.command = command;
  }

  /** Returns {@code jvmOptions} without the contiguous range of options that this class added. */
  public static List<String> removeFrom(List<String> jvmOptions) {
    List<String> remaining = new ArrayList<>(jvmOptions);
    for (int last = 0; last < jvmOptions.size(); last++) {
      if (jvmOptions.get(last).startsWith(LAST_OPTION)) {
        String classList = jvmOptions.get(last).substring(LAST_OPTION.length());
        remaining.subList(jvmOptions.indexOf(FIRST_OPTION + classList), last + 1).clear();
        break;
      }
    }
    return remaining;
  }

  /** Returns the command line with the archive options, or unchanged if they do not apply. */
  public List<String> addToCommand() {
    try {
      boolean applicable =
          command.mainIndex() < command.arguments().size()
              && !command.mayContainOption(CONFLICTING_OPTIONS);
      return applicable ? buildCommandWithArchiveOptions() : command.arguments();
    } catch (IOException | RuntimeException e) {
      run.openJournal().append(JournalEntry.note(Setting.ARCHIVE.key() + " is disabled: " + e));
      return command.arguments();
    }
  }

  private List<String> buildCommandWithArchiveOptions() throws IOException {
    List<String> arguments = new ArrayList<>(command.arguments());
    List<String> mainAndArguments = arguments.subList(command.mainIndex(), arguments.size());
    JavaApplication application = JavaApplication.of(command);
    PartitionedClassPath path = application.classPath();
    if (path.libraries().isEmpty()) {
      return arguments;
    }
    Path directory = CacheDirectory.createSubdirectory(settings, CacheDirectory.CLASS_ARCHIVES);
    ClassArchive archive = ClassArchive.of(directory, path.libraries());
    Path classList =
        Files.createTempFile(
            directory, archive.key() + "-", ClassArchiveLifecycle.CLASS_LIST_SUFFIX);
    List<String> options = new ArrayList<>();
    options.add(FIRST_OPTION + classList);
    options.add(
        "-D"
            + ClassArchiveLifecycle.LIBRARIES_PROPERTY
            + "="
            + PartitionedClassPath.join(path.libraries()));
    File archiveFile = archive.findArchiveWithCurrentTimestamps(path.libraries());
    if (archiveFile != null
        && !path.projectEntries().isEmpty()
        && path.findClassShadowedByProject(archive.readArchivedClasses()).isPresent()) {
      String note =
          Setting.ARCHIVE.key() + " is disabled: the project overrides a class of a library.";
      run.openJournal().append(JournalEntry.note(note));
    } else if (archiveFile != null) {
      List<File> reordered = new ArrayList<>(path.libraries());
      reordered.addAll(path.projectEntries());
      options.addAll(
          List.of(
              "-XX:SharedArchiveFile=" + archiveFile, "-cp", PartitionedClassPath.join(reordered)));
      // A mismatch only costs time, and a warning on stdout would corrupt Surefire's channel.
      options.add(Runtime.version().feature() < 25 ? "-Xlog:cds=off" : "-Xlog:cds=off,aot=off");
      options.add("-D" + ClassArchiveLifecycle.CLASS_PATH_PROPERTY + "=" + command.classPath());
      // Moving the archive to a random address would touch most of its pages.
      options.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"));
      if (settings.isEnabled(Setting.PRELOAD) && canPreload()) {
        options.add("-D" + ClassArchiveLifecycle.PRELOAD_PROPERTY + "=true");
      }
      mainAndArguments.clear();
      mainAndArguments.add(application.mainClass());
      mainAndArguments.addAll(application.arguments());
    }
    options.add(LAST_OPTION + classList);
    mainAndArguments.add(
        0, ArgumentFile.write(Files.createTempFile(run.path(), "java", ".args"), options));
    return arguments;
  }

  /** Another agent, such as one for coverage, would miss what is loaded before it starts. */
  private boolean canPreload() {
    for (String option : command.jvmOptions()) {
      if (option.startsWith("-javaagent:") && !option.contains("stoker-agent")) {
        return false;
      }
    }
    return Runtime.getRuntime().availableProcessors() > run.getWorkerCount(settings);
  }
}
