<?xml version='1.0' encoding='UTF-8'?>
<testsuite hostname="runner" name="shop.RankingSuite" tests="1" errors="1" failures="0" skipped="0" time="0.0" timestamp="2027-01-04T14:21:46">
          <properties>
    <property name="sbt.script" value="/opt/tools/share/sbt/bin/sbt"/>
  </properties>
          <testcase classname="shop.RankingSuite" name="(It is not a test it is a sbt.testing.SuiteSelector)" time="0.0">
                      <error message="sbt.ForkMain$ForkError: java.lang.OutOfMemoryError: Java heap space" type="sbt.ForkMain$ForkError">sbt.ForkMain$ForkError: sbt.ForkMain$ForkError: java.lang.OutOfMemoryError: Java heap space
	at shop.RankingSuite.$anonfun$new$9(Specs.scala:22)
	at shop.RankingSuite$$Lambda$151/0x00007fa7181a88c8.apply(Unknown Source)
	at scala.collection.Iterator$$anon$9.next(Iterator.scala:173)
	at scala.collection.Iterator.foreach(Iterator.scala:943)
	at scala.collection.Iterator.foreach$(Iterator.scala:943)
	at scala.collection.AbstractIterator.foreach(Iterator.scala:1431)
</error>
                    </testcase>
          <system-out><![CDATA[]]></system-out>
          <system-err><![CDATA[]]></system-err>
        </testsuite>