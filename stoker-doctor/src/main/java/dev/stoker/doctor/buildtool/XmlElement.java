package dev.stoker.doctor.buildtool;

import dev.stoker.core.UsageException;
import dev.stoker.doctor.model.TextSpan;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An XML element with the source spans of its start tag and its content. */
record XmlElement(String name, TextSpan startTag, TextSpan content, List<XmlElement> children) {
  /**
   * @throws UsageException if {@code file} is not well-formed or has a DOCTYPE
   */
  static XmlElement parse(TextSpan file) {
    TreeBuilder builder = new TreeBuilder(file);
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      String text = file.source().rawText();
      factory.newSAXParser().parse(new InputSource(new StringReader(text.strip())), builder);
    } catch (SAXParseException e) {
      throw new UsageException(
          file.source().name() + ":" + e.getLineNumber() + " is not valid XML: " + e.getMessage());
    } catch (SAXException | IOException | ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
    return builder.roots.get(0);
  }

  /** Returns the descendants at a {@code path} such as {@code build/plugins/plugin}. */
  List<XmlElement> findAll(String path) {
    List<XmlElement> matches = List.of(this);
    for (String segment : path.split("/")) {
      matches =
          matches.stream()
              .flatMap(parent -> parent.children.stream())
              .filter(child -> child.name.equals(segment))
              .toList();
    }
    return matches;
  }

  Optional<XmlElement> findFirst(String path) {
    return findAll(path).stream().findFirst();
  }

  /** Returns the stripped content of the first element at {@code path}, or an empty string. */
  String getText(String path) {
    return findFirst(path).map(element -> element.content.getText().strip()).orElse("");
  }

  /** SAX reports no offsets, so each event advances a cursor to the matching tag in the text. */
  private static final class TreeBuilder extends DefaultHandler {
    private static final Pattern CDATA = Pattern.compile("(?s)<!\\[CDATA\\[.*?(?:]]>|\\z)");

    private final TextSpan file;
    private final String textWithoutCdata;
    private final List<XmlElement> roots = new ArrayList<>();
    private final Deque<XmlElement> openElements = new ArrayDeque<>();
    private int cursor;

    TreeBuilder(TextSpan file) {
      this.file = file;
      this.textWithoutCdata =
          CDATA.matcher(file.getText()).replaceAll(cdata -> " ".repeat(cdata.group().length()));
    }

    private TextSpan advanceToTag(String tagPrefix) {
      int start = Math.max(cursor, textWithoutCdata.indexOf(tagPrefix, cursor));
      cursor = Math.max(start, textWithoutCdata.indexOf('>', start) + 1);
      return file.withRange(start, cursor);
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
      TextSpan tag = advanceToTag("<" + name);
      openElements.push(new XmlElement(name, tag, tag, new ArrayList<>()));
    }

    @Override
    public void endElement(String uri, String localName, String name) {
      XmlElement element = openElements.pop();
      TextSpan tag = element.startTag;
      int contentEnd = tag.getText().endsWith("/>") ? tag.end() : advanceToTag("</" + name).start();
      (openElements.isEmpty() ? roots : openElements.element().children)
          .add(new XmlElement(name, tag, file.withRange(tag.end(), contentEnd), element.children));
    }
  }
}
