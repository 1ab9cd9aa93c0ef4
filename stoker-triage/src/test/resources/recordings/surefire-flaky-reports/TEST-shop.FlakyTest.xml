<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.FlakyTest" time="0.008" tests="1" errors="0" skipped="0" failures="0">
  <properties>
  </properties>
  <testcase name="retries" classname="shop.FlakyTest" time="0.003">
    <flakyError message="Too many open files" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: Too many open files
	at shop.FlakyTest.retries(FlakyTest.java:2)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
]]></stackTrace>
    </flakyError>
  </testcase>
</testsuite>