<root BTCPP_format="4">
  <BehaviorTree ID="Approach">
    <Sequence>
      <Condition ID="IsAwake"/>
      <RetryUntilSuccessful num_attempts="-1"><Condition ID="IsNear"/></RetryUntilSuccessful>
      <Greet/>
    </Sequence>
  </BehaviorTree>
</root>
