package dev.stoker.spark.python;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import py4j.Protocol;
import py4j.commands.AbstractCommand;

/**
 * The Py4J command {@code stoker}: the name of a {@link Request}, then its arguments in Py4J's
 * encoding. It is public because Py4J instantiates it.
 */
public final class RequestCommand extends AbstractCommand {
  public RequestCommand() {
    commandName = "stoker";
  }

  @Override
  public void execute(String name, BufferedReader in, BufferedWriter out) throws IOException {
    Request request = Request.valueOf(in.readLine());
    Object response = RequestDispatcher.dispatch(request, getArguments(in), gateway);
    if (request.hasResponse()) {
      out.write(Protocol.getOutputCommand(gateway.getReturnObject(response)));
      out.flush();
    }
  }
}
