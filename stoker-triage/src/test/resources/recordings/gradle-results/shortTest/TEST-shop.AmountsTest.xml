<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.AmountsTest" tests="3" skipped="0" failures="2" errors="0" timestamp="2027-01-04T14:21:06.474Z" hostname="runner" time="0.045">
  <properties/>
  <testcase name="adds()" classname="shop.AmountsTest" time="0.012"/>
  <testcase name="connects()" classname="shop.AmountsTest" time="0.008">
    <failure message="java.net.ConnectException: Connection refused" type="java.net.ConnectException">java.net.ConnectException: Connection refused
	at java.base/sun.nio.ch.Net.connect0(Native Method)
	at java.base/sun.nio.ch.Net.connect(Net.java:579)
	at java.base/sun.nio.ch.Net.connect(Net.java:568)
	at java.base/sun.nio.ch.NioSocketImpl.connect(NioSocketImpl.java:593)
	at java.base/java.net.SocksSocketImpl.connect(SocksSocketImpl.java:327)
	at java.base/java.net.Socket.connect(Socket.java:633)
	at shop.AmountsTest.connects(AmountsTest.java:9)
</failure>
  </testcase>
  <testcase name="rounds()" classname="shop.AmountsTest" time="0.005">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;3&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;3&gt; but was: &lt;2&gt;
	at org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:151)
	at org.junit.jupiter.api.AssertionFailureBuilder.buildAndThrow(AssertionFailureBuilder.java:132)
	at org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:197)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:166)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:161)
	at org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:632)
	at shop.AmountsTest.rounds(AmountsTest.java:8)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[java.io.IOException: No space left on device
]]></system-err>
</testsuite>
