package dev.stoker.agent.warm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;

/**
 * One run's socket. The client sends its secret, the server its own, and the client a request and
 * then its standard input. The server sends frames.
 */
final class RunConnection implements Closeable {
  enum FrameType {
    REQUEST,
    /** The payload is the reason to refuse the run, and empty if it is accepted. */
    RESPONSE,
    STDOUT,
    STDERR,
    /** The JVM is exiting. Its shutdown hooks can still write output. */
    EXIT_STATUS,
    /** The run has ended with this status, and the JVM stays. */
    FINAL_STATUS
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Frame(FrameType type, byte[] payload) {
    String getText() {
      return new String(payload, StandardCharsets.UTF_8);
    }
  }

  private final Socket socket;
  private final DataInputStream input;
  private final DataOutputStream output;
  private volatile boolean isEofInterrupted;

  RunConnection(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    this.socket = socket;
    this.input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    this.output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  void sendSecret(String secret) throws IOException {
    output.write(secret.getBytes(StandardCharsets.UTF_8));
    output.flush();
  }

  void expectSecret(String secret, Duration timeout) throws IOException {
    byte[] expected = secret.getBytes(StandardCharsets.UTF_8);
    socket.setSoTimeout((int) timeout.toMillis());
    if (!MessageDigest.isEqual(expected, input.readNBytes(expected.length))) {
      throw new IOException("The peer did not send the secret.");
    }
    socket.setSoTimeout(0);
  }

  void sendText(FrameType type, String text) throws IOException {
    byte[] payload = text.getBytes(StandardCharsets.UTF_8);
    sendFrame(type, payload, 0, payload.length);
  }

  /** Throws {@link EOFException} once the peer has closed the connection. */
  @SuppressWarnings("EnumOrdinal")
  Frame readFrame() throws IOException {
    FrameType type = FrameType.values()[input.readUnsignedByte()];
    byte[] payload = new byte[input.readInt()];
    input.readFully(payload);
    return new Frame(type, payload);
  }

  /** For the client. Returns at the end of {@code source}, or when the run has ended. */
  void sendStandardInput(InputStream source) {
    try {
      source.transferTo(socket.getOutputStream());
      socket.shutdownOutput();
    } catch (IOException runEnded) {
      // The client learns of that from readFrame.
    }
  }

  /**
   * On stock, a runner's input thread ends with the JVM. Surefire's takes the end of the input for
   * the death of Maven, and exits quietly only if it is interrupted.
   */
  void interruptStandardInputAtEof() {
    isEofInterrupted = true;
  }

  /** For the server. Closing the stream leaves the connection open. */
  InputStream openStandardInput() {
    return new BufferedInputStream(
        new InputStream() {
          @Override
          public int read() throws IOException {
            byte[] value = new byte[1];
            return read(value, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(value[0]);
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            try {
              int count = input.read(bytes, offset, length);
              if (count >= 0 || !isEofInterrupted) {
                return count;
              }
            } catch (IOException closed) {
              // The run has ended.
            }
            throw new InterruptedIOException("The run has ended.");
          }

          @Override
          public int available() throws IOException {
            return input.available();
          }
        });
  }

  /** For the server. Closing the stream leaves the connection open. */
  OutputStream openOutput(FrameType type) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        sendFrame(type, bytes, offset, length);
      }
    };
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  @SuppressWarnings("EnumOrdinal")
  private synchronized void sendFrame(FrameType type, byte[] bytes, int offset, int length)
      throws IOException {
    output.writeByte(type.ordinal());
    output.writeInt(length);
    output.write(bytes, offset, length);
    output.flush();
  }
}
