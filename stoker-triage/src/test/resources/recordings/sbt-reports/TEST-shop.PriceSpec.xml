<?xml version='1.0' encoding='UTF-8'?>
<testsuite hostname="runner" name="shop.PriceSpec" tests="2" errors="0" failures="1" skipped="0" time="0.002" timestamp="2027-01-04T14:21:44">
          <properties>
    <property name="sbt.script" value="/opt/tools/share/sbt/bin/sbt"/>
  </properties>
          <testcase classname="shop.PriceSpec" name="A price should be positive" time="0.002">
                      <failure message="org.scalatest.exceptions.TestFailedException: null" type="sbt.ForkMain$ForkError">sbt.ForkMain$ForkError: org.scalatest.exceptions.TestFailedException: null
	at org.scalatest.Assertions.newAssertionFailedException(Assertions.scala:472)
	at org.scalatest.Assertions.newAssertionFailedException$(Assertions.scala:471)
	at org.scalatest.Assertions$.newAssertionFailedException(Assertions.scala:1231)
	at org.scalatest.Assertions$AssertionsHelper.macroAssert(Assertions.scala:1295)
	at shop.PriceSpec.$anonfun$new$6(Specs.scala:15)
	at org.scalatest.OutcomeOf.outcomeOf(OutcomeOf.scala:85)
</failure>
                    </testcase><testcase classname="shop.PriceSpec" name="A price should have a currency" time="0.0">
                      
                    </testcase>
          <system-out><![CDATA[]]></system-out>
          <system-err><![CDATA[]]></system-err>
        </testsuite>