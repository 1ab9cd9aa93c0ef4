<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="9" skipped="0" tests="9" time="14.295" timestamp="2027-01-04T14:20:26.243065+00:00" hostname="runner"><testcase classname="test_workers" name="test_rounding" time="0.001"><failure message="assert 2 == 3&#10; +  where 2 = round(2.5)">test_workers.py:8: in test_rounding
    assert round(2.5) == 3
E   assert 2 == 3
E    +  where 2 = round(2.5)</failure></testcase><testcase classname="test_workers" name="test_halts" time="12.759"><failure message="py4j.protocol.Py4JNetworkError: Error while sending or receiving">/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1038: in send_command
    response = connection.send_command(command)
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:540: in send_command
    raise Py4JNetworkError(
E   py4j.protocol.Py4JNetworkError: Answer from Java side is empty

During handling of the above exception, another exception occurred:
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:535: in send_command
    answer = smart_decode(self.stream.readline()[:-1])
                          ^^^^^^^^^^^^^^^^^^^^^^
/opt/python/lib/python3.11/socket.py:706: in readinto
    return self._sock.recv_into(b)
           ^^^^^^^^^^^^^^^^^^^^^^^
E   ConnectionResetError: [Errno 104] Connection reset by peer

During handling of the above exception, another exception occurred:
test_workers.py:13: in test_halts
    spark._jvm.java.lang.Runtime.getRuntime().halt(137)
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1057: in send_command
    response = self.send_command(command, retry, binary=binary)
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:443: in connect_to_java_server
    self._authenticate_connection()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:459: in _authenticate_connection
    answer = self.send_command(cmd)
             ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:566: in send_command
    raise Py4JNetworkError(
E   py4j.protocol.Py4JNetworkError: Error while sending or receiving</failure></testcase><testcase classname="test_workers" name="test_native_codec" time="12.486"><failure message="py4j.protocol.Py4JNetworkError: Error while sending or receiving">/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1038: in send_command
    response = connection.send_command(command)
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:540: in send_command
    raise Py4JNetworkError(
E   py4j.protocol.Py4JNetworkError: Answer from Java side is empty

During handling of the above exception, another exception occurred:
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:535: in send_command
    answer = smart_decode(self.stream.readline()[:-1])
                          ^^^^^^^^^^^^^^^^^^^^^^
/opt/python/lib/python3.11/socket.py:706: in readinto
    return self._sock.recv_into(b)
           ^^^^^^^^^^^^^^^^^^^^^^^
E   ConnectionResetError: [Errno 104] Connection reset by peer

During handling of the above exception, another exception occurred:
test_workers.py:18: in test_native_codec
    spark._jvm.org.apache.spark.unsafe.Platform.putLong(None, 8, 1)
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1057: in send_command
    response = self.send_command(command, retry, binary=binary)
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:443: in connect_to_java_server
    self._authenticate_connection()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:459: in _authenticate_connection
    answer = self.send_command(cmd)
             ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:566: in send_command
    raise Py4JNetworkError(
E   py4j.protocol.Py4JNetworkError: Error while sending or receiving</failure></testcase><testcase classname="test_workers" name="test_report[3]" time="0.001"><failure message="ConnectionRefusedError: [Errno 111] Connection refused">test_workers.py:23: in test_report
    assert spark.range(n).count() == n
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/session.py:1022: in range
    numPartitions = self._sc.defaultParallelism
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/core/context.py:679: in defaultParallelism
    return self._jsc.sc().defaultParallelism()
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:438: in connect_to_java_server
    self.socket.connect((self.java_address, self.java_port))
E   ConnectionRefusedError: [Errno 111] Connection refused</failure></testcase><testcase classname="test_workers" name="test_report[4]" time="0.001"><failure message="ConnectionRefusedError: [Errno 111] Connection refused">test_workers.py:23: in test_report
    assert spark.range(n).count() == n
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/session.py:1022: in range
    numPartitions = self._sc.defaultParallelism
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/core/context.py:679: in defaultParallelism
    return self._jsc.sc().defaultParallelism()
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:438: in connect_to_java_server
    self.socket.connect((self.java_address, self.java_port))
E   ConnectionRefusedError: [Errno 111] Connection refused</failure></testcase><testcase classname="test_workers.TestLabels" name="test_upper" time="0.001"><failure message="AssertionError: assert 'A' == 'a'&#10;  &#10;  - a&#10;  + A">test_workers.py:29: in test_upper
    assert "a".upper() == "a"
E   AssertionError: assert 'A' == 'a'
E     
E     - a
E     + A</failure></testcase><testcase classname="test_workers" name="test_report[0]" time="0.001"><failure message="ConnectionRefusedError: [Errno 111] Connection refused">test_workers.py:23: in test_report
    assert spark.range(n).count() == n
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/session.py:1022: in range
    numPartitions = self._sc.defaultParallelism
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/core/context.py:679: in defaultParallelism
    return self._jsc.sc().defaultParallelism()
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:438: in connect_to_java_server
    self.socket.connect((self.java_address, self.java_port))
E   ConnectionRefusedError: [Errno 111] Connection refused</failure></testcase><testcase classname="test_workers" name="test_report[1]" time="0.001"><failure message="ConnectionRefusedError: [Errno 111] Connection refused">test_workers.py:23: in test_report
    assert spark.range(n).count() == n
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/session.py:1022: in range
    numPartitions = self._sc.defaultParallelism
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/core/context.py:679: in defaultParallelism
    return self._jsc.sc().defaultParallelism()
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:438: in connect_to_java_server
    self.socket.connect((self.java_address, self.java_port))
E   ConnectionRefusedError: [Errno 111] Connection refused</failure></testcase><testcase classname="test_workers" name="test_report[2]" time="0.001"><failure message="ConnectionRefusedError: [Errno 111] Connection refused">test_workers.py:23: in test_report
    assert spark.range(n).count() == n
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/session.py:1022: in range
    numPartitions = self._sc.defaultParallelism
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/core/context.py:679: in defaultParallelism
    return self._jsc.sc().defaultParallelism()
           ^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1361: in __call__
    answer = self.gateway_client.send_command(command)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/java_gateway.py:1036: in send_command
    connection = self._get_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:284: in _get_connection
    connection = self._create_new_connection()
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:291: in _create_new_connection
    connection.connect_to_java_server()
/home/ci/venv/lib/python3.11/site-packages/py4j/clientserver.py:438: in connect_to_java_server
    self.socket.connect((self.java_address, self.java_port))
E   ConnectionRefusedError: [Errno 111] Connection refused</failure></testcase></testsuite></testsuites>